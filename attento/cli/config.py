"""`attento config`"""

import json
import sys
from typing import Annotated

import typer

from attento.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

command = typer.Typer(help="Show or override the workspace's configuration.", no_args_is_help=True)

_Key = Annotated[str, typer.Argument(metavar="KEY", help="A key that `attento config show` lists.")]
_APPLY_HINT = "Run `attento build`, and restart `attento serve`, to apply it."


@command.command("show")
def show_config(
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object of keys and values.")
    ] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Print every setting's effective value, as TOML."""
    from attento.api.configuration import list_settings

    settings = list_settings(workspace.expanduser())
    if as_json:
        print(json.dumps({setting.key: setting.value for setting in settings}))
        return
    for key, value, default, is_overridden, description in settings:
        suffix = f"  # overrides {json.dumps(default)}" if is_overridden else ""
        print(f"# {description}\n{key} = {json.dumps(value)}{suffix}")


@command.command("set", context_settings={"ignore_unknown_options": True})
def set_config(
    key: _Key,
    value: Annotated[str, typer.Argument(metavar="VALUE")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Override a setting in this workspace."""
    from attento.api.configuration import set_override

    print(f"{key} = {json.dumps(set_override(workspace.expanduser(), key, value))}")
    print(_APPLY_HINT, file=sys.stderr)


@command.command("unset")
def unset_config(key: _Key, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Restore a setting's default."""
    from attento.api.configuration import unset_override

    unset_override(workspace.expanduser(), key)
    print(f"{key} has its default value. {_APPLY_HINT}", file=sys.stderr)
