"""Baselines for the speed benchmarks, built from off-the-shelf libraries."""

from collections.abc import Callable
from itertools import pairwise

import elkai
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.nn import RGCNConv

from attento import Attento, Cluster
from attento.miners.gctsp.atsp import compute_distances
from attento.nlp.languages import LANGUAGES
from attento.nlp.parser import load_pipeline

FEATURE_COUNT, BUCKET_COUNT, HIDDEN_SIZE, BATCH_SIZE = 5, 64, 32, 128


class BaselineMiner:
    """The paper's miner from off-the-shelf libraries. Its network is untrained, which costs the same."""

    def __init__(self, language: str) -> None:
        self.nlp, self.separator = (
            load_pipeline(LANGUAGES[language].spacy_pipeline),
            " " * LANGUAGES[language].has_spaces,
        )
        self.edge_types = {
            label: edge_type for edge_type, label in enumerate(self.nlp.pipe_labels["parser"], 1)
        }
        relations = 2 * (len(self.edge_types) + 1)
        self.embedding = torch.nn.Embedding(FEATURE_COUNT * BUCKET_COUNT, 8)
        widths = [FEATURE_COUNT * 8, *[HIDDEN_SIZE] * 5]
        self.layers = [RGCNConv(*sizes, relations, num_bases=5) for sizes in pairwise(widths)]
        self.head = torch.nn.Linear(HIDDEN_SIZE, 2)

    def __call__(self, inputs: list[Cluster], phrases: list[str]) -> list[str]:
        texts = [
            [text.replace(" ", self.separator) for text in (*cluster.queries, *cluster.titles)]
            for cluster in inputs
        ]
        parsed = self.nlp.pipe((text for cluster in texts for text in cluster), batch_size=256)
        clusters = [[next(parsed) for _ in cluster] for cluster in texts]
        with torch.inference_mode():
            for start in range(0, len(clusters), BATCH_SIZE):
                graphs = Batch.from_data_list(
                    [self.build_graph(docs) for docs in clusters[start : start + BATCH_SIZE]]
                )
                states = self.embedding(graphs.x + BUCKET_COUNT * torch.arange(FEATURE_COUNT)).flatten(1)
                for layer in self.layers:
                    states = layer(states, graphs.edge_index, graphs.edge_type).relu()
                self.head(states).argmax(1)
        return list(map(self.order_phrase, clusters, phrases))

    def build_graph(self, docs: list) -> Data:
        nodes, features, edges = {"sos": 0, "eos": 1}, [[0] * FEATURE_COUNT] * 2, {}
        for doc in docs:
            for token in doc:
                if nodes.setdefault(token.text, len(nodes)) == len(features):
                    values = (token.ent_type, token.pos, token.is_stop, len(token), len(features))
                    features.append([value % BUCKET_COUNT for value in values])
            for source, target in pairwise([0, *(nodes[token.text] for token in doc), 1]):
                edges.setdefault(frozenset((source, target)), (source, target, 0))
        for token in (token for doc in docs for token in doc):
            source, target = nodes[token.head.text], nodes[token.text]
            edges.setdefault(
                frozenset((source, target)), (source, target, self.edge_types.get(token.dep_, 0))
            )
        source, target, edge_type = torch.tensor(list(edges.values())).T
        index = torch.stack([torch.cat([source, target]), torch.cat([target, source])])
        return Data(torch.tensor(features), index, edge_type=torch.cat([2 * edge_type, 2 * edge_type + 1]))

    def order_phrase(self, docs: list, phrase: str) -> str:
        texts = [[token.text for token in doc] for doc in docs]
        selected = list(dict.fromkeys(word for word in texts[0] if word in phrase))
        if len(selected) < 2:
            return "".join(selected)
        costs = (10 * compute_distances(selected, texts, [1.0] * len(texts))).astype(int)
        costs[-1, -2] = 0
        costs[range(len(costs)), range(len(costs))] = 0
        tour = elkai.DistanceMatrix(costs.tolist()).solve_tsp(runs=1)[:-1]
        start = tour.index(len(selected))
        return "".join(selected[node] for node in tour[start:] + tour[:start] if node < len(selected))


def build_application_baselines(client: Attento) -> dict[str, tuple[str, Callable]]:
    """Return each feature's baseline name and request handler. No handler reads the graph.

    Stored vectors are random, which leaves the search time unchanged and avoids encoding them.
    """
    import bm25s
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer, util

    titles = dict(client.graph.read("MATCH (d:Document) RETURN collect([d.id, d.title])")[0][0])
    events = dict(client.graph.read("MATCH (e:Event) RETURN collect([e.id, e.name])")[0][0])
    model, bm25 = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"), bm25s.BM25()
    bm25.index(bm25s.tokenize(list(titles.values()), show_progress=False), show_progress=False)
    keybert, vectors = KeyBERT(model), util.normalize_embeddings(torch.randn(len(titles), 384))

    def search_vectors(texts: list[str], count: int) -> list:
        embedding = model.encode(texts, convert_to_tensor=True).mean(0)
        return util.semantic_search(embedding, vectors[:count], top_k=20, score_function=util.dot_score)

    def search_bm25(query: str) -> object:
        return bm25.retrieve(bm25s.tokenize(query, show_progress=False), k=20, show_progress=False)

    return {
        "tag": ("KeyBERT", lambda documents: keybert.extract_keywords(". ".join(documents[0].values()))),
        "search": ("bm25s", search_bm25),
        "rewrite": ("bm25s", search_bm25),
        "keywords": ("MiniLM neighbors", lambda seed: search_vectors([seed], len(titles))),
        "story": ("MiniLM neighbors", lambda event: search_vectors([events[event]], len(events))),
        "recommend": (
            "MiniLM neighbors",
            lambda history: search_vectors([titles[document["id"]] for document in history], len(titles)),
        ),
    }
