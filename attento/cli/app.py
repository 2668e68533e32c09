"""The `attento` command. Commands import their dependencies lazily, so that `--help` is instant."""

import sys
from pkgutil import resolve_name

import typer

from attento.errors import AttentoError

app = typer.Typer(
    help="Turn a search click log into an ontology in Neo4j, and serve it over GraphQL.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

# Each key is a public command name; each value is `module:attribute` in this package.
_COMMANDS_BY_PANEL = {
    "Build": {
        "demo": "demo:run_demo",
        "check": "check:command",
        "build": "build:build_graph",
        "inputs": "inputs:command",
    },
    "Use": {
        "serve": "serve:serve_api",
        "query": "query:run_query",
        "tag": "tag:tag_documents",
        "rewrite": "rewrite:rewrite_queries",
        "keywords": "keywords:suggest_keywords",
        "story": "story:print_story_tree",
        "recommend": "recommend:recommend_documents",
        "export": "export:export_graph",
    },
    "Maintain": {"config": "config:command", "correct": "correct:command", "db": "db:command"},
    "Phrase models": {"mine": "mine:command", "train": "train:command", "eval": "eval:command"},
}
for panel, commands in _COMMANDS_BY_PANEL.items():
    for name, reference in commands.items():
        command = resolve_name(f"attento.cli.{reference}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(command)


def main() -> None:
    try:
        app()
    except AttentoError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
