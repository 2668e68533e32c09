"""The line generator of each format."""

from collections.abc import Callable, Iterator

from attento.cypher.queries.dump import GraphDump
from attento.exports import graphml, jsonl, querqy, skos, spreadsheet, synonyms
from attento.exports.format import Format
from attento.exports.rule_terms import OmittedTerm

WRITERS: dict[Format, Callable[[GraphDump], Iterator[str | OmittedTerm]]] = {
    Format.JSONL: jsonl.generate_lines,
    Format.CSV: spreadsheet.generate_lines,
    Format.SKOS: skos.generate_lines,
    Format.GRAPHML: graphml.generate_lines,
    Format.SYNONYMS: synonyms.generate_lines,
    Format.QUERQY: querqy.generate_lines,
}
