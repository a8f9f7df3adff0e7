"""The page and the REST API as one ASGI application, and the process that serves it."""

import logging
import mimetypes
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import uvicorn
from anyio import to_thread
from fastapi import FastAPI, Security
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from moviefinder.errors import ConfigError, MovieFinderError
from moviefinder.finder import MovieFinder
from moviefinder.server.access import Access
from moviefinder.server.build import Build
from moviefinder.server.guard import API, Guard
from moviefinder.server.problems import Refusal, explain_errors
from moviefinder.server.replies import Problem
from moviefinder.server.routes import compare, conversations, films, status, tastes
from moviefinder.server.turns import Turns

logger = logging.getLogger(__name__)

_STATIC = Path(__file__).with_name("static")
# Threads mostly wait for a model or for TMDB. Turns have their own, so slow ones starve no search.
_THREADS = 256
_SHUTDOWN_SECONDS = 30
_KEEP_ALIVE_SECONDS = 75  # Longer than proxies keep a connection, or they would reuse a closed one.
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    code: {"model": Problem, "description": "Refused or failed"} for code in ("4XX", "5XX")
}


def create_app(finder: MovieFinder) -> FastAPI:
    settings = finder.settings
    app = FastAPI(
        title="moviefinder",
        summary="Find a film you half remember.",
        version=metadata.version("moviefinder"),
        docs_url=None,  # FastAPI's own pages load from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        responses=_PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.finder, app.state.build = finder, Build(settings)
    app.add_middleware(Guard, settings=settings, access=Access(settings.server))
    explain_errors(app)
    # The guard checks the token. This only tells OpenAPI of it.
    token = [Security(HTTPBearer(auto_error=False))] if settings.server.tokens else []
    for subject in (conversations, films, tastes, compare, status):
        app.include_router(subject.router, prefix=API, dependencies=token)
    app.include_router(status.probes)
    for address, path in {
        "/": _STATIC / "index.html",
        "/docs": _STATIC / "reference.html",
        f"/{status.TMDB_LOGO}": settings.home / status.TMDB_LOGO,
    }.items():
        app.add_api_route(address, _file(path), methods=["GET", "HEAD"], include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))
    return app


def serve(finder: MovieFinder, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is given the address once requests are taken."""
    app, host, port = create_app(finder), finder.settings.server.host, finder.settings.server.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ConfigError(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}. "
            "Choose another with --port or --host."
        ) from error
    with listener, suppress(KeyboardInterrupt):
        # asyncio sets this only on sockets of its own making; without it an answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            status.ready(finder)
        except MovieFinderError as error:
            logger.warning("Not ready yet: %s", error)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        # An access log would hold what people search for.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        uvicorn.Server(config).run([listener])


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    app.state.turns = Turns(_THREADS)
    try:
        yield
    finally:
        app.state.build.stop()
        await app.state.turns.finish()


def _file(path: Path) -> Callable[[], FileResponse]:
    def page() -> FileResponse:
        if not path.is_file():
            raise Refusal(404, f"There is no {path.name}.")
        return FileResponse(path)

    return page
