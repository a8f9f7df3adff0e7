"""Who may use the server, from where and how often."""

import hashlib
import ipaddress
import math
from dataclasses import dataclass
from urllib.parse import urlsplit

from aiolimiter import AsyncLimiter
from starlette.datastructures import Headers

from moviefinder.errors import ConfigError
from moviefinder.server.problems import Refusal
from moviefinder.settings.sections import ServerSettings


@dataclass(frozen=True)
class Caller:
    name: str
    is_admin: bool


_OWNER = Caller("local", is_admin=True)


class Access:
    """Without tokens every caller is the machine's own user, so only loopback is served."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._names = {_host_name(name) for name in settings.allowed_hosts} - {""}
        # Looked up by digest, so that the time taken says nothing of a token.
        self._callers = {
            _digest(token.get_secret_value()): Caller(name, name in settings.admins)
            for name, token in settings.tokens.items()
        }
        self._limiters: dict[str, AsyncLimiter] = {}
        if not self._callers and not _is_loopback(settings.host):
            raise ConfigError(
                f"Serving on {settings.host!r} needs tokens. Set server.tokens to "
                "{name: token}, with 16 or more random characters a token, or serve on 127.0.0.1."
            )
        if len(self._callers) < len(settings.tokens):
            raise ConfigError(
                "Two users in server.tokens have the same token. Give each their own."
            )
        if strangers := set(settings.admins) - set(settings.tokens):
            raise ConfigError(f"server.admins names {min(strangers)}, who is not in server.tokens.")

    def check_host(self, headers: Headers) -> None:
        """Another site can point its own name at this machine, but not a bare address."""
        name = _host_name(headers.get("host", ""))
        by_address = bool(self._callers) and _address(name) is not None
        if not (_is_loopback(name) or name in self._names or by_address):
            raise Refusal(403, "The server does not answer to this name. See server.allowed_hosts.")

    def check_origin(self, headers: Headers) -> None:
        if (origin := headers.get("origin")) is None:
            # An image or a link on another site sends no Origin.
            is_own = headers.get("sec-fetch-site") not in ("cross-site", "same-site")
        else:
            place = origin.partition("://")[2].lower()
            is_own = place == headers.get("host", "").lower() or place in self._names
        if not is_own:
            raise Refusal(403, "Another site's page may not call this server.")

    def caller(self, headers: Headers) -> Caller:
        if not self._callers:
            return _OWNER
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and (known := self._callers.get(_digest(token.strip()))):
            return known
        message = "Send a token from server.tokens, as `Authorization: Bearer TOKEN`."
        raise Refusal(401, message, {"WWW-Authenticate": "Bearer"})

    async def count(self, caller: Caller) -> None:
        if not (self._callers or self._settings.limit_loopback):
            return
        rate = self._settings.requests_per_minute
        if caller.name not in self._limiters:
            self._limiters[caller.name] = AsyncLimiter(rate, 60)
        if not (limiter := self._limiters[caller.name]).has_capacity():
            wait = str(math.ceil(60 / rate))
            message = f"That is over {rate} requests a minute. Try again in {wait} s."
            raise Refusal(429, message, {"Retry-After": wait})
        await limiter.acquire()


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
