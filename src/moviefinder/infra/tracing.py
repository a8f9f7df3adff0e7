"""LangSmith tracing, which sends nothing unless it is switched on."""

import threading
from typing import TYPE_CHECKING

from moviefinder.errors import ServiceError
from moviefinder.settings.sections import TracingSettings

if TYPE_CHECKING:
    from langchain_core.callbacks import BaseCallbackHandler
    from langsmith import Client

_SUSPECTS = "LANGSMITH_API_KEY, and for an organisation's key LANGSMITH_WORKSPACE_ID"


class Tracing:
    """LangChain reads the LANGSMITH variables by itself; this adds .env and config.yaml."""

    def __init__(self, settings: TracingSettings) -> None:
        self._settings = settings
        self._client: Client | None = None
        self._lock = threading.Lock()

    def callbacks(self) -> "list[BaseCallbackHandler]":
        if not self._settings.enabled:
            return []
        from langchain_core.tracers import LangChainTracer

        return [LangChainTracer(project_name=self._settings.project, client=self._connect())]

    def check(self) -> str:
        import httpx

        settings = self._settings
        if not settings.enabled:
            return "off"
        headers = {"x-api-key": settings.api_key.get_secret_value()} if settings.api_key else {}
        headers |= {"X-Tenant-Id": settings.workspace_id} if settings.workspace_id else {}
        try:
            url = f"{settings.endpoint}/sessions?limit=1"
            status = httpx.get(url, headers=headers, timeout=settings.timeout).status_code
        except (httpx.HTTPError, UnicodeError):
            raise ServiceError("LangSmith does not answer. Check LANGSMITH_ENDPOINT.") from None
        if status >= 400:
            raise ServiceError(f"LangSmith answers HTTP {status}. Check {_SUSPECTS}.")
        return f"on, to the project {settings.project}"

    def close(self) -> None:
        if self._client:
            self._client.flush(timeout=self._settings.timeout)

    def _connect(self) -> "Client":
        from langsmith import Client

        settings = self._settings
        with self._lock:
            self._client = self._client or Client(
                settings.endpoint,
                api_key=settings.api_key.get_secret_value() if settings.api_key else None,
                workspace_id=settings.workspace_id,
                timeout_ms=round(1000 * settings.timeout),
            )
            return self._client
