"""`serve` and `mcp`."""

import logging
import webbrowser
from importlib.util import find_spec
from typing import Annotated

import typer

from moviefinder.cli.common import UserOption, open_finder, warn
from moviefinder.errors import ConfigError


def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(help="0 takes any free port.")] = None,
    host: Annotated[str | None, typer.Option(help="Any but loopback needs server.tokens.")] = None,
    browse: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve the web chat and the REST API."""
    from moviefinder.server import app

    given = {key: value for key, value in (("port", port), ("host", host)) if value is not None}
    finder = open_finder(context, server=given)
    logging.getLogger("moviefinder").handlers = [logging.StreamHandler()]

    def announce(url: str) -> None:
        print(f"Serving on {url} (the API is described at /docs). Ctrl-C stops.", flush=True)
        if finder.settings.server.allowed_hosts and not finder.settings.server.tokens:
            warn(
                "Warning: without server.tokens, whoever reaches server.allowed_hosts acts as you."
            )
        if browse:
            webbrowser.open(url)

    app.serve(finder, announce)


def mcp(context: typer.Context, user: UserOption = "local") -> None:
    """Offer the finder's tools to an MCP host, over standard input and output."""
    if not find_spec("mcp"):
        raise ConfigError("`moviefinder mcp` needs the mcp extra. Install moviefinder with it.")
    from moviefinder.server.mcp import create_server

    create_server(open_finder(context), user).run("stdio")
