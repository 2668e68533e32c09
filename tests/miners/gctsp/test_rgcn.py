from copy import deepcopy

import pytest
import torch

from attento.miners.cluster import Cluster
from attento.miners.gctsp.decoding import decode_phrases
from attento.miners.gctsp.model_files import find_model
from attento.miners.gctsp.rgcn import BasisConv, Edges, GeometricConv
from attento.miners.gctsp.settings import Script, Task
from attento.nlp.models import TextModels

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")


@pytest.mark.parametrize(
    ("relation_count", "basis_count", "edge_count"), [(4, 2, 90), (88, 5, 400), (3, 1, 0)]
)
def test_outputs_and_gradients_equal_torch_geometric(relation_count, basis_count, edge_count):
    torch.manual_seed(relation_count)
    fast = BasisConv(16, relation_count, basis_count)
    torch.nn.init.normal_(fast.bias)
    reference = GeometricConv(fast)
    nodes = torch.randn(30, 16)
    # The last nodes have no edges, and some edges are duplicates.
    sources, targets = torch.randint(25, (2, edge_count))
    edges = Edges(sources, targets, torch.randint(relation_count, (edge_count,)), len(nodes))

    actual, expected = fast(nodes, edges), reference(nodes, edges)
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)
    actual.square().mean().backward()
    expected.square().mean().backward()
    for name, parameter in reference.layer.named_parameters():
        torch.testing.assert_close(getattr(fast, name).grad, parameter.grad, atol=1e-4, rtol=1e-4)


def test_a_shipped_model_predicts_the_same_with_torch_geometric_layers():
    fast = find_model(Task.CONCEPTS, Script.ZH, None)
    reference = deepcopy(fast)
    for layer in reference.layers:
        layer.graph_conv = GeometricConv(layer.graph_conv).to(fast.vocabulary.device)
    clusters = [Cluster(("省油的汽车有哪些",), ("省油的汽车排行榜 汽车频道",))]
    assert decode_phrases(reference, clusters, TextModels()) == decode_phrases(fast, clusters, TextModels())
