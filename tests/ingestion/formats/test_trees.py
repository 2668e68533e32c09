import json

import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from attento.corpus.loading import load_corpus
from attento.errors import AttentoError
from attento.ingestion.options import ReadOptions

EXPECTED = ["Books", "Books > Children", "Books > Fiction", "Books > Fiction > Crime", "Music"]
PREFIXES = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix : <https://a.example/> .\n"
TURTLE = f"""# A vocabulary
{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Shop"@en ; skos:hasTopConcept :b, :m .
:b a skos:Concept ; skos:prefLabel "Books"@en, "Bücher"@de ; skos:narrower :k, :f .
:k skos:prefLabel "Children"@en-GB, "Kinder"@de .
:f skos:prefLabel "Fiction"@en, "Belletristik"@de ; skos:broader :b .
:c skos:prefLabel "Crime"@en, "Krimi"@de ; skos:altLabel "Crime, Mystery"@en ; skos:broader :f .
:m skos:prefLabel "Music" ; skos:broader <https://other.example/arts> .
:old a skos:Concept ; skos:prefLabel "Tapes"@en ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
MAPPING = {"Books": {"Children": {}, "Fiction": {"Crime": {}}}, "Music": {}}


def build_objects(mapping, name_key="name", children_key="children", **fields):
    return [
        {name_key: name, **fields, children_key: build_objects(children, name_key, children_key, **fields)}
        for name, children in mapping.items()
    ]


def build_annotated_mapping(mapping):
    return {
        name: {"id": 1, "rank": 2, "children": build_annotated_mapping(mapping[name])} for name in mapping
    }


def build_vertical(root):
    categories = [
        {
            "id": f"gid://shop/{path}",
            "name": path.split(" > ")[-1],
            "full_name": path,
            "attributes": [{"id": "gid://shop/attribute", "name": "Color"}],
            "children": [
                {"id": f"gid://shop/{child}", "name": child.split(" > ")[-1]}
                for child in EXPECTED
                if child.rpartition(" > ")[0] == path
            ],
            "ancestors": [{"name": root}] * (path != root),
        }
        for path in EXPECTED
        if path.startswith(root)
    ]
    return {"name": root, "prefix": "xx", "categories": categories}


FLAT = [
    {"id": 1, "name": "Books", "parent": 0, "children": [2, 3]},
    {"id": 2, "name": "Children", "parent": 1, "children": []},
    {"id": 4, "name": "Crime", "parent": 3, "children": []},
    {"id": 3, "name": "Fiction", "parent": 1, "children": [4]},
    {"id": 5, "name": "Music", "parent": 0, "children": []},
]
DOCUMENTS = {
    "objects": build_objects(MAPPING),
    "other_keys": build_objects(MAPPING, "Title", "SubCategories", tags=["new"], image={"name": "a.png"}),
    "unknown_children_key": build_objects(MAPPING, "label", "rayons"),
    "wrapped": {"version": "2", "title": "Shop", "categories": build_objects(MAPPING)},
    "wrapped_twice": {"data": {"menu": build_objects(MAPPING)}},
    "root": {"name": "root", "children": build_objects(MAPPING)},
    "mapping": MAPPING,
    "unknown_wrapper": {"shop_departments": MAPPING},
    "metadata_wrapper": {"tags": build_objects(MAPPING)},
    "blank_names": [*build_objects(MAPPING, "Name", "Children"), {"Name": None, "Children": []}, {"Rank": 3}],
    "name_references": [
        {"name": row["name"], "children": [r["name"] for r in FLAT if r["parent"] == row["id"]]}
        for row in FLAT
    ],
    "wrapped_mapping": {"taxonomy": MAPPING, "meta": {"source": "shop"}},
    "mapping_with_lists": {"Books": ["Children", {"Fiction": ["Crime"]}], "Music": None},
    "mapping_with_ids": {"Books": {"Children": 2, "Fiction": {"Crime": "c4"}}, "Music": 5},
    "mapping_with_fields": build_annotated_mapping(MAPPING),
    "mapping_of_objects": {"Books": build_objects(MAPPING["Books"]), "Music": []},
    "string_children": [
        {
            "name": {"fr": "Livres", "en": "Books"},
            "children": ["Children", {"name": "Fiction", "items": ["Crime"]}],
        },
        {"name": "Music"},
    ],
    "references": FLAT,
    "child_references": [{key: row[key] for key in row if key != "parent"} for row in FLAT],
    "parent_references": {
        "categories": [{key: row[key] for key in row if key != "children"} for row in FLAT]
    },
    "by_id": {str(row["id"]): {"name": row["name"], "parent_id": row["parent"]} for row in FLAT},
    "paths": EXPECTED,
    "paths_by_id": dict(enumerate(EXPECTED)),
    "path_lists": [path.split(" > ") for path in EXPECTED],
    "verticals": {"version": "1", "verticals": [build_vertical("Books"), build_vertical("Music")]},
}


@pytest.fixture
def load_paths(write_file):
    def load_paths(content, *columns):
        corpus = load_corpus(categories=[write_file(content, "tree")], options=ReadOptions(columns))
        return corpus.categories["path"].list.join(" > ").to_list()

    return load_paths


@pytest.mark.parametrize("name", DOCUMENTS)
def test_json_trees(load_paths, name):
    assert load_paths(json.dumps(DOCUMENTS[name], indent=len(name) % 2 or None)) == EXPECTED


@settings(derandomize=True, deadline=None, max_examples=10, suppress_health_check=list(HealthCheck))
@given(
    st.recursive(
        st.just({}),
        lambda trees: st.dictionaries(st.sampled_from(["Data", "Name", "Items", "A | B", "Tags"]), trees),
        max_leaves=6,
    )
)
def test_names_that_resemble_syntax_are_kept(load_paths, subtree):
    def list_paths(mapping, prefix):
        return [
            p for name in mapping for p in (prefix + name, *list_paths(mapping[name], f"{prefix}{name} > "))
        ]

    tree = {"Top": subtree | {"Other": {}}}
    for document in (tree, build_objects(tree)):
        assert sorted(load_paths(json.dumps(document))) == sorted(list_paths(tree, ""))


def test_names_may_resemble_ids_or_keys(load_paths):
    assert load_paths('[{"name": "Audio", "children": ["MP3"]}]') == ["Audio", "Audio > MP3"]
    assert load_paths('{"Tree": ["Oak"], "Shrub": []}') == ["Shrub", "Tree", "Tree > Oak"]
    assert load_paths('{"books": ["crime"], "music": null}') == ["books", "books > crime", "music"]


def test_an_unusual_name_key_needs_an_option(load_paths):
    content = json.dumps(build_objects(MAPPING, "Bezeichnung", "Kinder"))
    with pytest.raises(AttentoError, match="--column name="):
        load_paths(content)
    assert load_paths(content, "name=Bezeichnung") == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        build_objects(MAPPING),
        "# Format: {id} : {parent} > {name}\n#\n\n"
        + "".join(f"gid://shop/Category/{'abcde'[n]:3}: {path}\n" for n, path in enumerate(EXPECTED)),
        "".join(f"{'abcde'[n]}b : {path}\n" for n, path in enumerate(EXPECTED)),
        "# Version: 2025-01-01\n" + "".join(f"{n} - {path}\n" for n, path in enumerate(EXPECTED)),
        "Books:\n  - Children\n  - Fiction:\n    - Crime\nMusic:\n",
        "* Books\n  * Children\n  * Fiction\n    * Crime\n* Music\n",
        ".\n├── Books\n│   ├── Children\n│   └── Fiction\n│       └── Crime\n└── Music\n",
        '<tree><category name="Books"><category name="Children"/><category name="Fiction">'
        '<category name="Crime"/></category></category><category name="Music"/></tree>',
    ],
    ids=range(8),
)
def test_other_notations(load_paths, content):
    assert load_paths(content) == EXPECTED


@pytest.mark.parametrize(
    "names", [["Men - Shoes", "Women - Shoes"], ["0 - 3 months", "3 - 6 months"], ["Art: Old", "Law: New"]]
)
def test_a_name_is_not_taken_for_an_id(load_paths, names):
    assert load_paths("\n".join(names)) == names


def test_a_name_after_an_id_may_start_with_a_digit(load_paths):
    assert load_paths("1 - 3D Printers\n2 - Paper\n") == ["3D Printers", "Paper"]


@pytest.mark.parametrize("syntax", ["turtle", "longturtle", "nt", "xml", "pretty-xml", "json-ld"])
def test_skos(load_paths, write_file, syntax):
    content = TURTLE if syntax == "turtle" else rdflib.Graph().parse(data=TURTLE).serialize(format=syntax)
    assert load_paths(content) == EXPECTED
    entities = load_corpus(entities=[write_file(content)]).entities
    assert entities["name"].to_list() == ["Books", "Children", "Crime", "Fiction", "Music"]
    assert entities.row(2) == ("Crime", ["Crime, Mystery", "Krimi"], [], "Books > Fiction")


def test_skos_with_several_parents_and_cycles(load_paths):
    labels = "".join(f':{name} skos:prefLabel "{name}" .\n' for name in "ABCXY")
    edges = ":C skos:broader :A, :B, :C . :X skos:broader :Y . :Y skos:broader :X ; skos:topConceptOf :s ."
    assert load_paths(PREFIXES + labels + edges) == ["A", "A > C", "B", "B > C", "Y", "Y > X"]


@pytest.mark.parametrize("form", ["string", "list", "import", "scoped"])
def test_a_json_ld_context_is_never_loaded(load_paths, write_file, form):
    uri = write_file(json.dumps({"@context": {"prefLabel": None}}), "context.json").as_uri()
    contexts = {"string": uri, "list": [uri, {"a": "urn:a"}], "import": {"@import": uri}}
    concepts = [
        {"id": "b", "type": "Concept", "prefLabel": {"en": "Books", "de": "Bücher"}},
        {"id": "f", "prefLabel": "Fiction", "broader": "b"},
    ]
    if form == "scoped":
        document = [{"@context": uri} | concept for concept in concepts]
    else:
        document = {"@context": contexts[form], "@graph": concepts}
    assert load_paths(json.dumps(document)) == ["Books", "Books > Fiction"]


def test_rdf_xml_may_declare_only_namespace_entities(load_paths):
    content = """<!DOCTYPE rdf:RDF [<!ENTITY skos "http://www.w3.org/2004/02/skos/core#">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="&skos;">
    <skos:Concept rdf:about="#b"><skos:prefLabel>Books</skos:prefLabel></skos:Concept></rdf:RDF>"""
    assert load_paths(content) == ["Books"]
    for declaration in ('<!ENTITY a "&skos;&skos;">', '<!ENTITY a SYSTEM "other.txt">'):
        with pytest.raises(AttentoError, match="XML entity a"):
            load_paths(content.replace("]>", declaration + "]>"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PREFIXES + ':a skos:prefLabel "A" ;;; oops', "invalid Turtle"),
        (PREFIXES + ":a :b :c .", "no SKOS concept"),
        ("- name: Books\n  children:\n    - name: Fiction\n", "is YAML"),
        ('{"Books": {"Fiction": ', "invalid JSON"),
        ("{'Books': ['Fiction']}", "invalid JSON"),
        ('{"A":' * 200 + "1" + "}" * 200, "nested over 100"),
    ],
    ids=range(6),
)
def test_error_message_names_the_cause(load_paths, content, message):
    with pytest.raises(AttentoError, match=message):
        load_paths(content)


def test_entities_from_a_tree_or_a_taxonomy_file(write_file):
    tree = [{"name": "Books", "children": [{"name": "Crime", "aliases": ["Krimi"], "type": "genre"}]}]
    assert load_corpus(entities=[write_file(json.dumps(tree))]).entities.rows() == [
        ("Books", [], [], None),
        ("Crime", ["Krimi"], ["genre"], "Books"),
    ]
    entities = load_corpus(entities=[write_file("# v1\n1 - Books\n2 - Books > Crime\n", "a.txt")]).entities
    assert entities["name", "category"].rows() == [("Books", None), ("Crime", "Books")]
