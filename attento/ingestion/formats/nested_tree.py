"""The reader for a tree in JSON or XML: objects with a name and children, or names as keys."""

import re
from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any

from attento.ingestion.cleaning.text import split_path
from attento.ingestion.columns import MAX_TIERS, normalize_header
from attento.ingestion.formats.hierarchy import Node, open_hierarchy
from attento.ingestion.formats.table import Table, TableHints, UnreadableFileError, check_tree_size

MAX_NESTING = 100
# These lists and patterns hold keys as `normalize_header` returns them.
_NAME_KEYS = "name categoryname displayname preflabel label title text category subcategory 名称 value"
_PATH_KEYS = "fullname fullpath categorypath path breadcrumb breadcrumbs"
_ID_KEYS = "id categoryid uniqueid code key slug"
_PARENT_KEYS = "parentid parent parentcategoryid parentcode pid broader"
_CONTAINER = re.compile(r"(?:product|root|top)?(?:categor(?:y|ies)|taxonomy|tree|hierarchy|verticals)+")
_CHILDREN = re.compile(
    r"child(?:ren|s)?(?:data|list|nodes?|items|ids|categor(?:y|ies)\w*)?|narrower|descendants|"
    r"sub(?:s|cats|categor(?:y|ies)|items|nodes|topics|sections|groups|types)?|"
    r"categor(?:y|ies)|items?|nodes?|edges|terms|data|results?|response|roots?|list"
)
_METADATA = re.compile(
    r"(?:parent|category|term)?u?ids?|code|key|slug|handle|ur[il]|href|links?|icon|images?|descriptions?|"
    r"level|depth|position|(?:sort)?order|\w*count|total|version|locale|lang(?:uage)?|status|type|"
    r"meta(?:data)?|parents?|broader|ancestors|breadcrumbs?|path\w*|\w*attributes|filters|facets|products|"
    r"keywords|tags|aliases|synonyms|related|translations|seo|(?:creat|updat|generat)ed\w*|pagination"
)
_ID = re.compile(r"\S*\d\S*|\S+://\S+")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?|rendered|default|@value")

_Object = dict[str, Any]


class _UnnamedRecordError(Exception):
    """An object has fields but none is its name, so its keys are no names either."""


def open_nested_tree(document: Any, format_name: str, hints: TableHints) -> Table | None:
    """Return None if `document` has flat records, which are read as an ordinary table."""
    parser = _TreeParser(hints)
    try:
        parser.parse_value(document, None, 0)
    except _UnnamedRecordError:
        if parser.is_nested:
            raise UnreadableFileError(
                "has a nested object with no name: pass --column name=KEY, or give every object a name"
            ) from None
        return None
    if not parser.is_nested:
        return None
    parser.resolve_references()
    return open_hierarchy(parser.nodes, format_name, hints, name_column=parser.name_column or "name")


class _TreeParser:
    def __init__(self, hints: TableHints) -> None:
        self.nodes: dict[Hashable, Node] = {}
        self.is_nested = False
        self.name_column: str | None = None  # the key that --column names, if it is no usual one
        self._hints = hints
        self._node_by_id: dict[str, Node] = {}
        self._parent_ids: dict[Node, str] = {}
        self._child_keys: list[tuple[Node, Any]] = []
        self._normalize = cache(normalize_header)
        self._is_custom_name = cache(lambda key: hints.has_required_role([key]))

    def parse_value(self, value: Any, parent: Node | None, depth: int, node_id: str | None = None) -> None:
        if depth > MAX_NESTING:
            raise UnreadableFileError(f"is nested over {MAX_NESTING} levels deep: check that it is a tree")
        if type(value) is str:
            self.is_nested = True
            self._add_path(split_path(value), parent)
        elif type(value) is list:
            self._parse_list(value, parent, depth + 1)
        elif type(value) is dict:
            fields = self._index_fields(value)
            # The title of a whole document is not a category.
            has_container = any(_CONTAINER.fullmatch(key) and _is_container(fields[key]) for key in fields)
            if self._find_name(value) and (depth or not has_container):
                self._parse_object(value, parent, depth, node_id)
            elif not depth and not has_container and _has_path_list(fields):
                raise _UnnamedRecordError  # a table of one record
            else:
                self._parse_mapping(value, parent, depth)

    def resolve_references(self) -> None:
        """Link the children and parents that are given as ids or names. Any other string is a new leaf."""
        by_name = {node.name: node for node in reversed(self.nodes.values())}
        has_ids = any(str(key) in self._node_by_id for _, key in self._child_keys)
        has_names = all(key in by_name for _, key in self._child_keys)
        for node, key in self._child_keys:
            if child := by_name[key] if has_names else self._node_by_id.get(str(key)):
                node.children[child] = None
            elif type(key) is str and not has_ids:
                self._add_path(split_path(key), node)
        nested = {child for node in self.nodes.values() for child in node.children}
        for node, parent_id in self._parent_ids.items():
            parent = self._node_by_id.get(parent_id) or by_name.get(parent_id)
            if parent and node not in nested:
                parent.children[node] = None

    def _parse_list(self, items: list[Any], parent: Node | None, depth: int) -> None:
        has_named_objects = any(type(item) is dict and self._find_name(item) for item in items)
        for item in items:
            if type(item) is dict and (has_named_objects or "name" in self._index_fields(item)):
                self._parse_object(item, parent, depth, None)
            elif parent is None and type(item) is list and all(type(name) is str for name in item):
                self.is_nested = True
                self._add_path(item, None)
            else:
                self.parse_value(item, parent, depth)

    def _parse_object(self, value: _Object, parent: Node | None, depth: int, node_id: str | None) -> None:
        fields, name = self._index_fields(value), self._find_name(value)
        node_id = _find_scalar(fields, _ID_KEYS) or node_id
        node = self._add_object(name, node_id, split_path(_find_scalar(fields, _PATH_KEYS) or ""), parent)
        children_by_key = dict(self._find_children(value))
        if node:
            if node_id:
                self._node_by_id.setdefault(node_id, node)
            if parent_id := _find_scalar(fields, _PARENT_KEYS):
                self._parent_ids[node] = parent_id
            if not self._hints.is_tree:
                node.fields |= {key: child for key, child in value.items() if key not in children_by_key}
        for children in children_by_key.values():
            self.is_nested |= bool(children)
            if node and type(children) is list:
                self._child_keys += [(node, item) for item in children if type(item) in (str, int)]
                children = list(filter(_is_container, children))
            self.parse_value(children, node, depth + 1)

    def _add_object(
        self, name: str | None, node_id: str | None, path: list[str], parent: Node | None
    ) -> Node | None:
        """An object's own `path` takes precedence over its nesting. A synthetic root gets no node."""
        repeats_parent = parent is not None and parent.name == name
        if path and name in (path[-1], " > ".join(path)) and (len(path) > 1 or repeats_parent):
            return self._add_path(path, None)
        if parent is None and name in ("root", "Root", "ROOT") and self._hints.is_tree:
            return None
        return self._add_node(name, parent, node_id)

    def _find_children(self, value: _Object) -> Iterator[tuple[str, Any]]:
        """Yield the keys that hold children: the usual ones, else any that holds named objects."""
        containers = {key: child for key, child in value.items() if _is_container(child)}
        keys = [key for key in containers if _CHILDREN.fullmatch(self._normalize(key))]
        if not self._hints.is_tree:  # the `categories` of an entity are its parents
            keys = [key for key in keys if self._normalize(key).startswith(("child", "sub", "narrower"))]
        for key, child in () if keys else containers.items():
            first = child[0] if type(child) is list and child else None
            if type(first) is dict and not _METADATA.fullmatch(self._normalize(key)):
                keys += [key] if (self._hints.is_tree or key in first) and self._find_name(first) else []
        return ((key, containers[key]) for key in keys)

    def _parse_mapping(self, value: _Object, parent: Node | None, depth: int) -> None:
        """Parse an object with no name: a wrapper, or one whose keys are names or ids."""
        entries = {key: child for key, child in value.items() if not self._is_metadata(key, child, parent)}
        if not entries and not depth:
            entries = {key: child for key, child in value.items() if type(child) is list}
        if wrappers := self._find_wrappers(entries, parent is None):
            if depth and not parent and any(type(child) is str and child for child in entries.values()):
                raise _UnnamedRecordError
            for child in wrappers:
                self.parse_value(child, parent, depth + 1)
            return
        keys = list(entries)[:MAX_TIERS]
        has_id_keys = keys and all(map(_ID.fullmatch, entries)) and not self._hints.count_header_matches(keys)
        for key, child in entries.items():
            if (type(child) is dict and self._find_name(child)) or (
                type(child) is str and child and has_id_keys
            ):
                self.is_nested = True
                self.parse_value(child, parent, depth + 1, key)
            elif type(child) is str and child and not _ID.fullmatch(child):
                if parent is None or not self._is_field_name(key, parent):
                    raise _UnnamedRecordError
            elif (
                _is_container(child) or (child is None and not depth) or not self._is_field_name(key, parent)
            ):
                node = self._add_path(split_path(key), parent)
                self.is_nested = True
                if _is_container(child):
                    self.parse_value(child, node, depth + 1)

    def _find_wrappers(self, entries: _Object, is_top_level: bool) -> list[Any]:
        """Return the values under keys that are syntax. "Children" beside "Fiction" is a name."""
        containers = {key: child for key, child in entries.items() if _is_container(child)}
        keys = [key for key in containers if _CONTAINER.fullmatch(self._normalize(key))]
        if is_top_level and any(key[0].islower() or "categor" in key.lower() for key in keys):
            return [containers[key] for key in keys]
        if len(containers) != 1:
            return []
        [(key, child)] = containers.items()
        has_objects = type(child) is list and any(type(item) is dict for item in child)
        if keys or _CHILDREN.fullmatch(self._normalize(key)):
            return [child] if not key[0].isupper() or has_objects else []
        has_capitals = any(type(name) is str and name[:1].isupper() for name in child)
        is_identifier = key == "@graph" or key[:1].islower()
        return [child] if is_top_level and is_identifier and (has_objects or has_capitals) else []

    def _is_metadata(self, key: str, value: Any, parent: Node | None) -> bool:
        if key.startswith(("@", "$", "_")):
            return key != "@graph"
        if not _METADATA.fullmatch(self._normalize(key)):
            return False
        return self._is_field_name(key, parent) or (type(value) in (str, int, float, bool))

    def _is_field_name(self, key: str, parent: Node | None) -> bool:
        """A lowercase identifier is a name only below another lowercase name."""
        return bool(re.fullmatch(r"[a-z]\w*", key)) and not (parent and (parent.name or "")[:1].islower())

    def _index_fields(self, value: _Object) -> _Object:
        return {self._normalize(key): child for key, child in reversed(value.items())}

    def _find_name(self, value: _Object) -> str | None:
        fields, usual_keys = self._index_fields(value), f"{_NAME_KEYS} {_PATH_KEYS}".split()
        for key, child in value.items():
            if type(child) is str and self._normalize(key) not in usual_keys and self._is_custom_name(key):
                self.name_column = self.name_column or key
                return child
        for key in usual_keys:
            child = fields.get(key)
            if type(child) is dict and child and all(map(_LANGUAGE.fullmatch, child)):
                child = child.get("en") or next(iter(child.values()))
            if (type(child) is str and child.strip()) or (type(child) is int and key == "name"):
                return str(child).strip()
        return None

    def _add_path(self, names: list[str], parent: Node | None) -> Node | None:
        for name in names:
            parent = self._add_node(name, parent)
        return parent

    def _add_node(self, name: str | None, parent: Node | None, node_id: str | None = None) -> Node:
        node = self.nodes.setdefault((node_id or parent, name), Node(name))
        if parent:
            parent.children[node] = None
        if self._hints.is_tree:
            check_tree_size(len(self.nodes))
        return node


def _is_container(value: Any) -> bool:
    return type(value) in (dict, list)


def _has_path_list(fields: _Object) -> bool:
    values = map(fields.get, _PATH_KEYS.split())
    return any(type(value) is list and all(type(name) is str for name in value) for value in values)


def _find_scalar(fields: _Object, keys: str) -> str | None:
    values = (fields.get(key) for key in keys.split())
    return next((str(value) for value in values if type(value) in (str, int) and value != ""), None)
