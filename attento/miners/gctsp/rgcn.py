"""Relational graph convolution with basis decomposition (GIANT, equations 5 and 6).

    h'_v = W_0 h_v + bias + sum over r of the mean over w in N_r(v) of (sum over b of a_rb V_b) h_w

torch-geometric's `RGCNConv` gathers and multiplies once per relation. Multiplying by the few bases first
leaves one weighted gather, whatever the number of relations. The two layers have the same parameters,
so their state dicts are interchangeable.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Edges:
    """Sorted by target, once for all layers."""

    def __init__(self, sources: Tensor, targets: Tensor, relations: Tensor, node_count: int) -> None:
        keys, order = torch.sort(targets << 16 | relations, stable=True)
        self.sources, self.targets, self.relations = sources[order], targets[order], relations[order]
        _, groups, sizes = torch.unique_consecutive(keys, return_inverse=True, return_counts=True)
        self.weights = 1 / sizes[groups]  # The reciprocal of the target's in-degree for that relation.
        degrees = torch.bincount(targets, minlength=node_count)
        self.node_offsets = degrees.cumsum(0) - degrees


class BasisConv(nn.Module):
    def __init__(self, size: int, relation_count: int, basis_count: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(basis_count, size, size) / (basis_count * size) ** 0.5)
        self.comp = nn.Parameter(torch.randn(relation_count, basis_count) / 2)
        self.root = nn.Parameter(torch.randn(size, size) / size**0.5)
        self.bias = nn.Parameter(torch.zeros(size))

    def forward(self, nodes: Tensor, edges: Edges) -> Tensor:
        basis_count, size, _ = self.weight.shape
        projected = (nodes @ self.weight.transpose(0, 1).reshape(size, -1)).view(-1, size)
        rows = edges.sources[:, None] * basis_count + torch.arange(basis_count, device=nodes.device)
        weights = self.comp.index_select(0, edges.relations) * edges.weights[:, None]
        offsets = edges.node_offsets * basis_count
        messages = functional.embedding_bag(
            rows.flatten(), projected, offsets, mode="sum", per_sample_weights=weights.flatten()
        )
        return torch.addmm(messages + self.bias, nodes, self.root)


class GeometricConv(nn.Module):
    """The reference implementation: torch-geometric's layer with the weights of a `BasisConv`."""

    def __init__(self, basis_conv: BasisConv) -> None:
        from torch_geometric.nn import RGCNConv

        super().__init__()
        basis_count, size, _ = basis_conv.weight.shape
        self.layer = RGCNConv(size, size, num_relations=len(basis_conv.comp), num_bases=basis_count)
        self.layer.load_state_dict(basis_conv.state_dict())

    def forward(self, nodes: Tensor, edges: Edges) -> Tensor:
        result: Tensor = self.layer(nodes, torch.stack([edges.sources, edges.targets]), edges.relations)
        return result
