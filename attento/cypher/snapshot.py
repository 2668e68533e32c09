"""The last mined graph, before corrections, and the ids of all retired nodes, as Parquet in the workspace.

With it, a correction is applied or undone immediately, without mining again. The names and documents of
retired nodes are stored only as hashes, since their rows may have been deleted.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from hashlib import blake2b
from pathlib import Path

import orjson
import polars as pl
from pydantic import TypeAdapter

from attento.errors import AttentoError
from attento.ontology.keys import Scope, list_name_keys
from attento.ontology.records import Document, Edge, EdgeType, Node, Ontology, Role
from attento.ontology.redirects import NodeIdentity, RedirectTarget, find_redirects
from attento.runtime.files import open_atomic_path

# Stored names: the files, their columns, and the JSON keys in `record`. "former" lists the retired nodes.
_STRING, _STRINGS = pl.String(), pl.List(pl.String)
_IDENTITY = {"id": _STRING, "kind": _STRING, "keys": _STRINGS, "documents": _STRINGS, "weight": pl.Float64()}
_SCHEMAS = {
    "nodes": pl.Schema({**_IDENTITY, "record": pl.Binary()}),
    "former": pl.Schema({**_IDENTITY, "successor": _STRING, "absorbed": pl.Boolean()}),
    "edges": pl.Schema({"source": _STRING, "type": _STRING, "target": _STRING, "record": pl.Binary()}),
    "documents": pl.Schema({"id": _STRING}),
}
_HASH_PREFIX = "\0"
_NODE_FIELDS = (
    *("id", "kind", "name", "aliases", "weight", "spellings"),
    *("first_seen", "last_seen", "trend", "time", "cluster"),
)
_EDGE_FIELDS = ("source", "type", "target", "score", "evidence", "role")
_NODE_ADAPTER, _EDGE_ADAPTER = TypeAdapter(Node), TypeAdapter(Edge)


class Snapshot:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._unfinished_marker = directory / "unfinished"

    @property
    def has_nodes(self) -> bool:
        return not self._scan_table("nodes").head(1).collect().is_empty()

    @property
    def is_published(self) -> bool:
        """Whether the build that wrote the snapshot also finished writing the graph."""
        return all(map(self._has_table, _SCHEMAS)) and not self._unfinished_marker.exists()

    @property
    def has_redirects(self) -> bool:
        """False before the first build, and if the table of retired nodes was lost."""
        return self._has_table("former")

    def restore_redirects(self, targets: Mapping[str, str]) -> None:
        """Recreate the table of retired nodes from the graph's redirects."""
        rows: list[tuple[object, ...]] = [
            (id_, id_.partition("-")[0].upper(), [], [], 0.0, target_id, True)
            for id_, target_id in targets.items()
        ]
        self._write_table("former", pl.DataFrame(rows, _SCHEMAS["former"], orient="row"))

    def mark_published(self) -> None:
        self._unfinished_marker.unlink(missing_ok=True)

    def write_ontology(self, mined: Ontology) -> None:
        nodes = _build_node_table(mined)
        self._unfinished_marker.touch()
        # Written first, since it is the only record of the nodes that are about to be overwritten.
        self._write_table("former", self._build_retired_table(nodes))
        self._write_table("nodes", nodes)
        columns = {
            "source": [edge.source for edge in mined.edges],
            "type": [edge.type.value for edge in mined.edges],
            "target": [edge.target for edge in mined.edges],
            "record": [_serialize_record(edge, _EDGE_FIELDS) for edge in mined.edges],
        }
        self._write_table("edges", pl.DataFrame(columns, _SCHEMAS["edges"]))
        document_ids = [document.id for document in mined.documents]
        self._write_table("documents", pl.DataFrame({"id": document_ids}, _SCHEMAS["documents"]))

    def read_redirects(self) -> dict[str, RedirectTarget]:
        rows = self._scan_table("former").select("id", "successor", "absorbed").drop_nulls().collect()
        return {id_: RedirectTarget(target_id, is_merged) for id_, target_id, is_merged in rows.iter_rows()}

    def read_subgraph(self, ids: set[str], keys: set[str], seed_ids: Iterable[str]) -> tuple[Ontology, Scope]:
        """Return the nodes with these `ids` or `keys`, their edges, and their and `seed_ids`' ancestors.

        Documents are returned without their content, and are outside the scope.
        """
        nodes, edges = self._scan_table("nodes"), self._scan_table("edges")
        document_ids = set(self._scan_table("documents").filter(_is_in("id", ids)).collect()["id"])
        node_ids = {*ids, *nodes.filter(_has_any("keys", keys)).select("id").collect()["id"]} - document_ids
        is_taxonomic = pl.col("type") == EdgeType.IS_A.value
        taxonomy = edges.filter(is_taxonomic).select("source", "target").collect()
        ancestors: set[str] = set()
        frontier = {*node_ids, *seed_ids}
        while frontier:
            ancestors |= frontier
            frontier = set(taxonomy.filter(_is_in("source", frontier))["target"]) - ancestors
        is_incident = _is_in("source", node_ids) | _is_in("target", node_ids)
        edges = edges.filter(is_incident | (_is_in("source", ancestors) & is_taxonomic))
        nodes = nodes.filter(_is_in("id", ancestors))
        ontology = Ontology(
            [_NODE_ADAPTER.validate_json(record) for record in nodes.select("record").collect()["record"]],
            [_EDGE_ADAPTER.validate_json(record) for record in edges.select("record").collect()["record"]],
            [Document(document_id, "") for document_id in sorted(document_ids)],
        )
        return ontology, Scope(node_ids, ancestors)

    def _build_retired_table(self, nodes: pl.DataFrame) -> pl.DataFrame:
        previous = self._scan_table("nodes").select(*_IDENTITY).collect()
        former = self._scan_table("former").select(*_IDENTITY).collect()
        retired = _hash_identities(
            pl.concat([previous, former])
            .unique("id", keep="first", maintain_order=True)
            .join(nodes.select("id"), on="id", how="anti", maintain_order="left")
        )
        candidates = _hash_identities(nodes.select(*_IDENTITY).head(nodes.height if retired.height else 0))
        candidates = candidates.filter(
            _has_any("keys", retired["keys"].explode().drop_nulls().to_list())
            | _has_any("documents", retired["documents"].explode().drop_nulls().to_list())
        )
        redirects = find_redirects(
            [NodeIdentity(*row) for row in retired.iter_rows()],
            [NodeIdentity(*row) for row in candidates.iter_rows()],
            set(candidates.join(previous.select("id"), on="id", how="semi")["id"]),
            self.read_redirects(),
        )
        live_ids = set(nodes.filter(_is_in("id", {target.id for target in redirects.values()}))["id"])
        redirects = {id_: target for id_, target in redirects.items() if target.id in live_ids}
        targets = [redirects.get(id_) for id_ in retired["id"]]
        return retired.with_columns(
            pl.Series("successor", [target and target.id for target in targets], pl.String),
            pl.Series("absorbed", [target and target.is_merged for target in targets], pl.Boolean),
        )

    def _has_table(self, name: str) -> bool:
        return (self._directory / f"{name}.parquet").exists()

    def _scan_table(self, name: str) -> pl.LazyFrame:
        if not self._has_table(name):
            return pl.LazyFrame(schema=_SCHEMAS[name])
        path = self._directory / f"{name}.parquet"
        table = pl.scan_parquet(path, glob=False)
        try:
            table.collect_schema()
        except pl.exceptions.PolarsError:
            raise AttentoError(f"{path} is damaged: delete it and run `attento build`.") from None
        return table

    def _write_table(self, name: str, table: pl.DataFrame) -> None:
        with open_atomic_path(self._directory / f"{name}.parquet") as temporary_path:
            table.write_parquet(temporary_path)


def _build_node_table(mined: Ontology) -> pl.DataFrame:
    self_documents = defaultdict(list)
    for edge in mined.edges:
        if edge.role is Role.SELF:
            self_documents[edge.target].append(edge.source)
    columns = {
        "id": [node.id for node in mined.nodes],
        "kind": [node.kind.value for node in mined.nodes],
        "keys": _to_list_series(map(list_name_keys, mined.nodes)),
        "documents": _to_list_series(self_documents.get(node.id, []) for node in mined.nodes),
        "weight": [float(node.weight) for node in mined.nodes],
        "record": [_serialize_record(node, _NODE_FIELDS) for node in mined.nodes],
    }
    return pl.DataFrame(columns, _SCHEMAS["nodes"])


def _hash_identities(nodes: pl.DataFrame) -> pl.DataFrame:
    """Replace each key and document id by its hash, unless it is one. The hashes are a stored format."""

    def hash_text(text: str) -> str:
        is_hash = text.startswith(_HASH_PREFIX)
        return text if is_hash else _HASH_PREFIX + blake2b(text.encode(), digest_size=8).hexdigest()

    return nodes.with_columns(
        _to_list_series(list(map(hash_text, texts)) for texts in nodes[name].to_list()).alias(name)
        for name in ("keys", "documents")
    )


def _to_list_series(lists: Iterable[list[str]]) -> pl.Series:
    """Convert through JSON, since Polars otherwise creates a series for each inner list."""
    return pl.Series([orjson.dumps(row).decode() for row in lists], dtype=pl.String).str.json_decode(_STRINGS)


def _serialize_record(record: Node | Edge, field_names: tuple[str, ...]) -> bytes:
    values = {name: getattr(record, name) for name in field_names}
    # orjson overallocates each result by a kilobyte, which the copy frees.
    return bytes(memoryview(orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)))


def _is_in(column: str, values: Collection[str]) -> pl.Expr:
    return pl.col(column).is_in(pl.Series(list(values), dtype=pl.String).implode())


def _has_any(column: str, values: Collection[str]) -> pl.Expr:
    is_match = pl.element().is_in(pl.Series(list(values), dtype=pl.String).implode())
    return pl.col(column).list.eval(is_match).list.any() if values else pl.lit(False)
