"""The `moviefinder` command."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from moviefinder.cli import chat, index, library, recommend, refresh, search, serve, titles
from moviefinder.cli.common import warn
from moviefinder.errors import MovieFinderError

# Tracebacks with local variables could show keys.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
_SHARED_FLAGS = {"--verbose": 1, "-v": 1, "--config": 2}


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    config: Annotated[Path | None, typer.Option(help="A YAML file of settings.")] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Log each stage's decision and time.")
    ] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find a film you half remember. With no command, start a chat."""
    if version:
        from importlib import metadata

        print(metadata.version("moviefinder"))
        raise typer.Exit
    context.obj = {"config": config} if config else {}
    logger = logging.getLogger("moviefinder")
    logger.handlers = [logging.StreamHandler() if verbose else logging.NullHandler()]
    logger.setLevel(logging.INFO if verbose else logging.WARNING)
    if context.invoked_subcommand is None:
        chat.chat(context)


for panel, commands in {
    "Find": (chat.chat, search.ask, search.search, recommend.recommend, chat.conversations),
    "Serve": (serve.serve, serve.mcp),
    "Titles and your films": (titles.match, titles.compare, library.add, library.remove),
    "The catalogue": (index.setup, refresh.refresh, index.doctor, index.drop),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.command("import", rich_help_panel="Titles and your films")(library.import_history)
app.add_typer(library.history_app, name="history", rich_help_panel="Titles and your films")


def shared_flags_first(arguments: list[str]) -> list[str]:
    """Let --verbose and --config stand after the command too, where people tend to put them."""
    shared: list[str] = []
    others, rest = [], list(arguments)
    while rest and rest[0] != "--":
        size = _SHARED_FLAGS.get(rest[0], rest[0].startswith("--config="))
        shared += rest[:size]
        others += rest[: not size]
        del rest[: size or 1]
    return shared + others + rest


def main() -> None:
    # The matrices are small, so BLAS threads would only spin and take the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(shared_flags_first(sys.argv[1:]), prog_name="moviefinder")
    except MovieFinderError as error:
        warn(f"Error: {error}")
        sys.exit(1)
