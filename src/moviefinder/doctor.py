"""Try each part that the settings ask for."""

from collections.abc import Callable
from typing import TypedDict

from moviefinder.conversations.store import ConversationStore
from moviefinder.errors import CatalogError, MovieFinderError, ServiceError
from moviefinder.search.build import shipped_weights
from moviefinder.search.encoders import encoder_identity, open_encoder
from moviefinder.search.engine import Query
from moviefinder.search.generations import REBUILD
from moviefinder.services import Services
from moviefinder.state import DEFAULT_USER
from moviefinder.tracing import Tracing


class Check(TypedDict):
    name: str
    ok: bool
    detail: str


def run_checks(services: Services, store: ConversationStore, tracing: Tracing) -> list[Check]:
    trials: dict[str, Callable[[], str]] = {
        "index": lambda: _index(services),
        "encoder": lambda: _encoder(services),
        "conversations": lambda: f"{len(store.summaries(DEFAULT_USER))} stored",
        "cache": lambda: _cache(services),
        **services.models.checks(),
        "metadata": lambda: services.metadata.check(),
        "tracing": tracing.check,
    }
    return [_tried(name, trial) for name, trial in trials.items()]


def _tried(name: str, trial: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=trial())
    except MovieFinderError as error:
        return Check(name=name, ok=False, detail=" ".join(str(error).split()))


def _index(services: Services) -> str:
    engine = services.engine
    index, manifest = engine.index, engine.index.manifest
    if index.store.count() < manifest.films or not len(
        engine.search(Query("a boy and a dog")).rows
    ):
        raise CatalogError(f"The index has lost films. {REBUILD}")
    index.catalog.verify()
    kind = "the starter" if manifest.is_starter else "the full catalogue"
    store = "a Qdrant server" if manifest.collection else "Qdrant Edge"
    return f"{manifest.films:,} films, {kind}, in {store}"


def _encoder(services: Services) -> str:
    settings = services.settings
    weights = shipped_weights(settings)
    if encoder := open_encoder(settings):
        return f"{encoder_identity(settings)}, {encoder.encode(['a film']).shape[1]} dimensions"
    detail = f"static, {len(weights.vocabulary):,} words, {weights.table.shape[1]} dimensions"
    if services.engine.index.manifest.weights != weights.fingerprint:
        return f"{detail}; the index has other weights until you run `moviefinder setup`"
    return detail


def _cache(services: Services) -> str:
    services.cache.set("doctor", True, 60)
    if not services.cache.get("doctor"):
        raise ServiceError("Redis does not answer. Check cache.redis_url and that it is running.")
    return "Redis" if services.settings.cache.redis_url else "in memory"
