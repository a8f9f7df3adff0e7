"""The state of the server and of its catalogue."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from moviefinder.infra.metrics import REGISTRY
from moviefinder.server import replies
from moviefinder.server.problems import Refusal
from moviefinder.server.routes.common import Finder, User

router = APIRouter(tags=["Server"])
probes = APIRouter(tags=["Server"])

TMDB_LOGO = "tmdb-logo.svg"
"""TMDB's logo is not ours to ship. The page shows this file if it is in MOVIEFINDER_HOME."""


@router.get("/status")
def read_status(request: Request, finder: Finder, user: User) -> replies.Status:
    """Who you are, which catalogue is served, how its build is going, and the limits."""
    settings = finder.settings
    build = request.app.state.build.state  # Read first: once it is done, the catalogue is new.
    return replies.Status(
        user=user.name,
        admin=user.is_admin,
        **finder.catalog_status(),
        build=build,
        tmdb=settings.tmdb.api_key is not None,
        tmdb_logo=(settings.home / TMDB_LOGO).is_file(),
        movielens=settings.catalog.use_movielens,
        max_chars=settings.search.max_chars,
        max_upload_mb=settings.server.max_upload_mb,
    )


@router.post("/build", status_code=202)
def start_build(request: Request, user: User) -> replies.BuildState:
    """Download and index the full catalogue, serving the old one meanwhile. Administrators only."""
    if not user.is_admin:
        raise Refusal(403, "Only a user in server.admins can build the catalogue.")
    request.app.state.build.start()
    state: replies.BuildState = request.app.state.build.state
    return state


@probes.get("/health")
async def health() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@probes.get("/ready")
def ready(finder: Finder) -> dict[str, str]:
    """The index and the conversations' store answer. The other parts have fallbacks."""
    finder.conversations(user="")
    finder.search("a boy and a dog", 1)
    return {"status": "ready"}


@probes.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics() -> Response:
    """This process's counters and timers, for Prometheus."""
    return Response(generate_latest(REGISTRY), media_type=CONTENT_TYPE_LATEST)
