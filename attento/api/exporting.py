"""Graph export to a file or stream."""

from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from attento.cypher.queries.dump import GraphDump
from attento.errors import AttentoError
from attento.exports.format import Format
from attento.exports.rule_terms import OmittedTerm
from attento.exports.writers import WRITERS
from attento.runtime.files import open_atomic_path, translate_disk_errors

Output = str | PathLike[str] | BinaryIO


def export_graph(graph: GraphDump, format: Format | str, output: Output) -> list[str]:
    """Stream UTF-8 to `output`, and return the terms that the format cannot represent."""
    if format not in WRITERS:
        raise AttentoError(f"There is no export format `{format}`: choose from {', '.join(Format)}.")
    omitted_terms = set()
    with ExitStack() as stack:
        stream = _open_output(Path(output), stack) if isinstance(output, str | PathLike) else output
        for chunk in WRITERS[Format(format)](graph):
            if isinstance(chunk, OmittedTerm):
                omitted_terms.add(chunk.text)
            else:
                stream.write(chunk.encode())
    return sorted(omitted_terms)


def _open_output(path: Path, stack: ExitStack) -> BinaryIO:
    """Replace `path` atomically and preserve its permissions, since a search engine may be reading it."""
    path = path.expanduser()
    stack.enter_context(translate_disk_errors(path))
    if path.exists() and not path.is_file():  # A pipe or a device; a directory fails here.
        return stack.enter_context(path.open("wb"))
    temporary_path = stack.enter_context(open_atomic_path(path.resolve()))
    if path.exists():
        temporary_path.chmod(path.stat().st_mode)
        return stack.enter_context(temporary_path.open("wb"))
    temporary_path.unlink()  # Create it again with the user's default permissions.
    return stack.enter_context(temporary_path.open("xb"))
