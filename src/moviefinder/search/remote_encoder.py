"""Embeddings from OpenAI, Azure OpenAI or a server like them."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np
import openai

from moviefinder.errors import ConfigError, ServiceError, StorageError
from moviefinder.infra.metrics import UPSTREAM_ERRORS
from moviefinder.infra.model_endpoints import OPENAI_URL
from moviefinder.infra.openai_client import Azure, openai_client
from moviefinder.search.documents import Floats
from moviefinder.search.reading import unit
from moviefinder.settings import Settings

_BUILD_RETRIES = 5
_MOST_BYTES = 8000  # The models take 8,191 tokens, and a token is at least a byte.


class RemoteEncoder:
    """Several texts at once are films: their vectors are kept, so that none is paid for twice.

    A single text is a user's query. It is not stored, and it fails at once so that search goes on.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self._rest = settings.encoder, settings.llm.retry_after
        self._client = _connect(settings).with_options(timeout=self._settings.timeout)
        self._path = settings.home / "downloads" / "embeddings-1.sqlite"
        self._outage = (0.0, "")

    def encode(self, texts: Sequence[str]) -> Floats:
        if len(texts) == 1:
            return self._query(texts[0])
        size, vectors = self._settings.batch_size, []
        with self._kept() as kept:
            for start in range(0, len(texts), size):
                vectors += self._batch(texts[start : start + size], kept)
        if len({len(vector) for vector in vectors}) > 1:
            raise ServiceError(f"The encoder's vectors have changed size. Delete {self._path}.")
        return np.array(vectors, np.float32)

    def _query(self, text: str) -> Floats:
        if time.monotonic() < self._outage[0]:
            raise ServiceError(self._outage[1])
        try:
            return self._request([text], retries=0)
        except ServiceError as error:
            self._outage = (time.monotonic() + self._rest, str(error))
            raise

    def _batch(self, texts: Sequence[str], kept: sqlite3.Connection) -> list[Floats]:
        origin = f"{self._client.base_url} {self._settings.model_name} "
        keys = [hashlib.sha256((origin + text).encode(errors="replace")).digest() for text in texts]
        lookup = "SELECT vector FROM vectors WHERE key = ?"
        found = {key: row[0] for key in keys for row in kept.execute(lookup, [key])}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            vectors = self._request(list(new.values()), _BUILD_RETRIES).astype("<f2")
            fetched = dict(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
            with kept:
                kept.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fetched.items())
            found |= fetched
        return [np.frombuffer(found[key], "<f2").astype(np.float32) for key in keys]

    def _request(self, texts: list[str], retries: int) -> Floats:
        cut = [
            text.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore") for text in texts
        ]
        try:
            reply = self._client.with_options(max_retries=retries).embeddings.create(
                model=self._settings.model_name, input=[text or " " for text in cut]
            )
            rows = sorted(reply.data, key=lambda row: row.index)
            vectors = np.array([row.embedding for row in rows], np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            UPSTREAM_ERRORS.labels("embeddings").inc()
            raise ServiceError(f"The embeddings service {_problem(error)}.") from None
        return unit(vectors)

    @contextmanager
    def _kept(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as kept:
                kept.execute(
                    "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
                )
                yield kept
        except (OSError, sqlite3.Error) as error:
            raise StorageError(
                f"Cannot keep embeddings in {self._path} ({error}). Free some space, or delete it."
            ) from error


def _connect(settings: Settings) -> openai.OpenAI:
    llm, own_key = settings.llm, settings.encoder.api_key
    if settings.encoder.backend == "azure":
        return Azure(llm.azure_endpoint, own_key or llm.azure_api_key).client(llm.azure_api_version)
    usual = llm.base_url or OPENAI_URL
    url = settings.encoder.base_url or usual
    key = own_key or (llm.api_key if url == usual else None)  # A key is for one address alone.
    if url == OPENAI_URL and not key:
        name = "OPENAI_API_KEY" if url == usual else "encoder.api_key"
        raise ConfigError(f"encoder.backend is openai, which needs a key. Set {name}.")
    return openai_client(url, key)


def _problem(error: Exception) -> str:
    if isinstance(error, openai.APIStatusError):
        advice = {
            **dict.fromkeys((401, 403), "Check the API key, or set encoder.api_key"),
            404: "Check encoder.model and the address",
            429: "Its rate limit or quota is used up; `moviefinder setup` resumes where it stopped",
        }
        status = error.status_code
        return f"answers HTTP {status}. {advice.get(status, 'Try again later')}"
    if isinstance(error, openai.APITimeoutError):
        return "does not answer in time (encoder.timeout)"
    if isinstance(error, openai.APIConnectionError):
        return "cannot be reached. Check its address and the network"
    return "does not answer with a vector for each text. Check encoder.model and the address"
