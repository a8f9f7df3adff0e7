"""What every request passes before it is routed, and the headers that every answer gets."""

import time
from urllib.parse import urlsplit

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moviefinder.infra.metrics import REGISTRY
from moviefinder.server.access import Access
from moviefinder.server.problems import Refusal
from moviefinder.settings import Settings

API = "/api/v1"
_UPLOADS = f"{API}/history"
_WIKIPEDIA_POSTERS = "https://upload.wikimedia.org"

_REQUEST_SECONDS = Histogram(
    "request_seconds",
    "Time to answer each HTTP request",
    ["operation", "status"],
    namespace="moviefinder",
    registry=REGISTRY,
)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, access: Access) -> None:
        self._app, self._limits, self._access = app, settings.server, access
        self._headers = {
            "Content-Security-Policy": _policy(settings),
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_private = scope["path"].startswith(("/api/", "/metrics"))
        started, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers.update(self._headers)
                headers["Cache-Control"] = "no-store" if is_private else "no-cache"
            await send(message)

        try:
            self._access.check_host(Headers(scope=scope))
            if is_private:
                receive = await self._admit(Request(scope, receive))
            await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None
        except Exception as error:
            if status:
                raise
            await Refusal.of(error).response()(scope, receive, send_with_headers)
        operation = getattr(scope.get("endpoint"), "__name__", "other")
        _REQUEST_SECONDS.labels(operation, status).observe(time.perf_counter() - started)
        return None

    async def _admit(self, request: Request) -> Receive:
        self._access.check_origin(request.headers)
        request.state.caller = self._access.caller(request.headers)
        await self._access.count(request.state.caller)
        unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]

        async def replay() -> Message:
            return unread.pop() if unread else await request.receive()

        return replay

    async def _body(self, request: Request) -> bytes:
        if request.scope["path"] == _UPLOADS:
            most = int(self._limits.max_upload_mb * 1_000_000)
            limit = f"{self._limits.max_upload_mb:g} MB (server.max_upload_mb)"
        else:
            most = self._limits.max_body_kb * 1000
            limit = f"{self._limits.max_body_kb} kB (server.max_body_kb)"
        too_large = Refusal(413, f"The body is over the limit of {limit}. Send less at a time.")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        body = bytearray()
        async for chunk in request.stream():  # A chunked body states no length.
            body += chunk
            if len(body) > most:
                raise too_large
        return bytes(body)


def _policy(settings: Settings) -> str:
    images = ["'self'", _WIKIPEDIA_POSTERS]
    if settings.tmdb.api_key:
        address = urlsplit(settings.tmdb.image_url)
        images.append(f"{address.scheme}://{address.netloc.rpartition('@')[2]}")
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        f"img-src {' '.join(images)}; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
