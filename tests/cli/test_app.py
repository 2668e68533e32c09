"""Command names and flags are public: scripts depend on them."""

import subprocess
import sys

import typer

from attento.cli.app import app

# Every command also takes --workspace.
FLAGS_BY_COMMAND = {
    "demo": "--host --port",
    "check": (
        "--categories --column --date-order --documents --encoding --entities --json --preview --rejects"
    ),
    "build": (
        "--allow-unfit --categories --column --date-order --documents --encoding --entities "
        "--forget-before --json --ray --replace"
    ),
    "serve": "--host --port",
    "query": "--operation-name --variables",
    "tag": "--column --date-order --encoding --ray",
    "rewrite": "--first",
    "keywords": "--first",
    "story": "--first",
    "recommend": "--candidates --column --date-order --encoding --first --history",
    "export": "--format --output",
    "mine": "--ray",
    "train": "--column --dependency-edges --epochs --no-dependency-edges",
    "eval": "--shipped",
    "inputs list": "--json",
    "inputs remove": "",
    "inputs recover": "",
    "config show": "--json",
    "config set": "",
    "config unset": "",
    "correct approve": "",
    "correct reject": "",
    "correct rename": "",
    "correct merge": "",
    "correct add-edge": "--role --type",
    "correct remove-edge": "--role --type",
    "correct approve-edge": "--role --type",
    "correct block": "",
    "correct undo": "",
    "correct list": "",
    "correct export": "--output",
    "correct load": "",
    "db start": "",
    "db stop": "",
    "db status": "--json",
    "db backup": "",
    "db restore": "",
}


def iterate_commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from iterate_commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def list_flags(command):
    names = (name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts))
    return {name for name in names if name.startswith("-")}


def test_commands_and_flags_keep_their_names():
    actual = {name: list_flags(command) for name, command in iterate_commands(typer.main.get_command(app))}
    assert actual == {name: {"--workspace", *flags.split()} for name, flags in FLAGS_BY_COMMAND.items()}


def test_importing_cli_loads_no_heavy_library():
    libraries = {"neo4j", "numpy", "polars", "pydantic", "strawberry", "torch"}
    code = f"import sys, attento.cli.app; assert not (loaded := {libraries} & set(sys.modules)), loaded"
    subprocess.run([sys.executable, "-c", code], check=True)
