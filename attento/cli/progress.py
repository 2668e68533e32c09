"""Progress bars on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from attento.runtime.progress import Progress


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Show one bar per step on a terminal, and otherwise one line per step, as for a nightly job's log."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    tasks: dict[str, bars.TaskID] = {}
    with bars.Progress(*columns, console=console, disable=not console.is_terminal) as display:

        def update_progress(step: str, completed: int, total: int | None) -> None:
            if step not in tasks:
                tasks[step] = display.add_task(step, total=total)
                if not console.is_terminal:
                    console.print(step)
            display.update(tasks[step], completed=completed, total=total)

        yield update_progress
