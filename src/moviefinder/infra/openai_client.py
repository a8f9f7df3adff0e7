"""Clients for OpenAI, Azure OpenAI and servers like them, for chat and for embeddings."""

import ipaddress
import time
from collections.abc import Callable, Iterator
from math import inf
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai
from pydantic import SecretStr

from moviefinder.errors import ConfigError, ServiceError

AZURE_V1 = "v1"
_AZURE_SCOPE = "https://cognitiveservices.azure.com/.default"
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_PLACEHOLDER_KEY = "none"
_SHORTEST_SECRET = 8


def openai_client(url: str, key: SecretStr | None) -> openai.OpenAI:
    return openai.OpenAI(
        base_url=url,
        api_key=_checked(key) or _PLACEHOLDER_KEY,
        max_retries=0,
        http_client=_Http(url),
    )


class Azure:
    """One resource: a connection and a sign-in, which every API version shares."""

    def __init__(self, url: str | None, key: SecretStr | None) -> None:
        if not url:
            raise ConfigError("Azure OpenAI needs its address. Set AZURE_OPENAI_ENDPOINT.")
        self._url = url.partition("/openai/")[0].removesuffix("/openai")
        self._key = _checked(key)
        self._token = None if self._key else _entra_token()
        self._http = _Http(url)

    def client(self, version: str) -> openai.OpenAI:
        if version == AZURE_V1:
            return openai.OpenAI(
                base_url=f"{self._url}/openai/v1",
                api_key=self._key or self._token,
                max_retries=0,
                http_client=self._http,
            )
        return openai.AzureOpenAI(
            azure_endpoint=self._url,
            api_version=version,
            api_key=self._key,
            azure_ad_token_provider=self._token,
            max_retries=0,
            http_client=self._http,
        )

    def close(self) -> None:
        self._http.close()


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)


class _Timed(httpx2.SyncByteStream):
    """The client's timeout is for each read, so a reply that drips would keep its connection."""

    def __init__(self, stream: Any, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                self.close()
                raise httpx2.ReadTimeout("The reply took too long.")
            yield chunk

    def close(self) -> None:
        self._stream.close()


class _Http(httpx2.Client):
    def __init__(self, url: str) -> None:
        try:
            # A transport of its own keeps a local server off the system proxy.
            super().__init__(transport=httpx2.HTTPTransport() if is_local(url) else None)
        except (ImportError, ValueError, OSError):
            raise ConfigError(
                "The model's address, or the proxy or certificates that the environment names, "
                "cannot be used. Check the base URL, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None

    def send(
        self, request: httpx2.Request, *, stream: bool = False, **options: Any
    ) -> httpx2.Response:
        """A refusal may quote the key, and its text goes on into errors and traces."""
        deadline = time.monotonic() + (request.extensions.get("timeout", {}).get("read") or inf)
        response = super().send(request, stream=True, **options)
        response.stream = _Timed(response.stream, deadline)
        if not response.is_error:
            if not stream:
                response.read()
            return response
        body = response.read()
        for name in ("authorization", "api-key"):
            secret = request.headers.get(name, "").removeprefix("Bearer ")
            if len(secret) >= _SHORTEST_SECRET:
                body = body.replace(secret.encode(), b"[key]")
        kept = {
            k: v for k, v in response.headers.items() if k.startswith(("retry-", "content-type"))
        }
        return httpx2.Response(response.status_code, headers=kept, content=body, request=request)


def _checked(key: SecretStr | None) -> str | None:
    text = key.get_secret_value().strip() if key else ""
    if not (text.isascii() and text.isprintable()):
        raise ConfigError("The model's API key has a character that no key has. Paste it again.")
    return text or None


def _entra_token() -> Callable[[], str]:
    """The provider keeps a token until it is about to expire, and then fetches the next."""
    try:
        from azure import identity
        from azure.core.exceptions import AzureError
    except ImportError:
        raise ConfigError(
            "Set AZURE_OPENAI_API_KEY, or install moviefinder with the azure extra to sign in "
            "without a password."
        ) from None
    provide = identity.get_bearer_token_provider(identity.DefaultAzureCredential(), _AZURE_SCOPE)

    def token() -> str:
        try:
            return provide()
        except AzureError:
            raise ServiceError(
                "Signing in to Azure failed. Run `az login`, or set AZURE_OPENAI_API_KEY."
            ) from None

    return token
