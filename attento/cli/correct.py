"""`attento correct`: curator corrections."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption
from attento.cli.progress import show_progress
from attento.errors import AttentoError
from attento.ontology.corrections.records import Correction, Status

if TYPE_CHECKING:
    from attento.api.curation import Curation

command = typer.Typer(help="Correct the graph; later builds replay each correction.", no_args_is_help=True)

NodeArgument = Annotated[str, typer.Argument(help="A node's id or unique name.")]
TypeOption = Annotated[str, typer.Option("--type", help="IS_A, INVOLVES, CORRELATES or TAGGED.")]
RoleOption = Annotated[
    str | None,
    typer.Option("--role", help="entity, location or trigger for INVOLVES; self or mention for TAGGED."),
]


@command.command("approve")
def approve_node(node: NodeArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Mark a node as correct; it is retained even when it is no longer mined."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.approve(node)])


@command.command("reject")
def reject_node(node: NodeArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Remove a node and its edges."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.reject(node)])


@command.command("rename")
def rename_node(node: NodeArgument, name: str, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Rename a node; its id stays, and the old name becomes an alias."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.rename(node, name)])


@command.command("merge")
def merge_nodes(
    node: NodeArgument, into: NodeArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Merge the first node into the second."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.merge(node, into)])


def _register_edge_command(name: str, method_name: str, summary: str) -> None:
    @command.command(name, help=summary)
    def correct_edge(
        source: NodeArgument,
        target: NodeArgument,
        type_: TypeOption = "IS_A",
        role: RoleOption = None,
        workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    ) -> None:
        with _open_curation(workspace) as curation:
            _print_corrections([getattr(curation, method_name)(source, target, type_, role)])


_register_edge_command("add-edge", "add_edge", "Add an edge; IS_A points from the child to the parent.")
_register_edge_command("remove-edge", "remove_edge", "Remove an edge.")
_register_edge_command("approve-edge", "approve_edge", "Retain an edge even when it is no longer mined.")


@command.command("block")
def block_phrase(phrase: str, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Block this phrase as a node's name or alias."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.block(phrase)])


@command.command("undo")
def undo_correction(
    correction: Annotated[str, typer.Argument(help="An id from `attento correct list`.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Undo a correction."""
    with _open_curation(workspace) as curation:
        _print_corrections([curation.undo(correction)])


@command.command("list")
def list_corrections(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Show every correction with its id, time and status, oldest first."""
    with _open_curation(workspace) as curation:
        _print_corrections(curation.corrections())


@command.command("export")
def export_corrections(
    output: Annotated[Path | None, typer.Option("--output", help="Default: stdout.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print the active corrections as text for version control."""
    from attento.runtime.files import write_atomically

    with _open_curation(workspace) as curation:
        text = curation.export()
    if output:
        write_atomically(output, text)
    else:
        sys.stdout.buffer.write(text.encode())


@command.command("load")
def load_corrections(file: Path, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Add the corrections of an exported file."""
    with _open_curation(workspace) as curation:
        loaded = curation.load(file)
    _print_corrections(loaded)
    if refused_count := sum(correction.status is Status.REFUSED for correction in loaded):
        raise AttentoError(f"{refused_count} of {len(loaded)} corrections were refused: fix and reload them.")


@contextmanager
def _open_curation(workspace: Path) -> Iterator["Curation"]:
    from attento.api.curation import curate

    with ExitStack() as stack:
        # Close the progress bars before printing, since they redirect standard output.
        with show_progress() as progress:
            curation = stack.enter_context(curate(workspace, progress))
        yield curation


def _print_corrections(corrections: Iterable[Correction]) -> None:
    for correction in corrections:
        reason = "the next build will apply it" if correction.status is Status.PENDING else correction.reason
        suffix = f": {reason}" if reason else ""
        print(f"{correction.id}  {correction.time}  {correction.status:8} {correction}{suffix}")
