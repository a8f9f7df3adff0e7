"""Try each part that the settings ask for."""

from collections.abc import Callable, Mapping
from typing import TypedDict

from moviefinder.errors import CatalogError, MovieFinderError, ServiceError
from moviefinder.indexing.editions import ADVICE, is_outdated
from moviefinder.indexing.writing import shipped_weights
from moviefinder.infra.cache import Cache
from moviefinder.search.encoders import encoder_identity, open_encoder
from moviefinder.search.engine import Engine, Query
from moviefinder.search.generations import REBUILD
from moviefinder.search.places import store_of
from moviefinder.settings import Settings


class Check(TypedDict):
    name: str
    ok: bool
    detail: str


def run_checks(trials: Mapping[str, Callable[[], str]]) -> list[Check]:
    """A trial returns one line, or raises."""
    return [_tried(name, trial) for name, trial in trials.items()]


def _tried(name: str, trial: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=trial())
    except MovieFinderError as error:
        return Check(name=name, ok=False, detail=" ".join(str(error).split()))


def check_index(engine: Engine) -> str:
    index, manifest = engine.index, engine.index.manifest
    if index.store.count() < manifest.films or not len(
        engine.search(Query("a boy and a dog")).rows
    ):
        raise CatalogError(f"The index has lost films. {REBUILD}")
    index.catalog.verify()
    kind = "the starter" if manifest.is_starter else "the full catalogue"
    store = store_of(manifest.collection)
    advice = f". {ADVICE}" * (is_outdated(index) and not manifest.is_starter)
    return f"{manifest.films:,} films, {kind}, in {store}{advice}"


def check_encoder(settings: Settings, engine: Callable[[], Engine]) -> str:
    weights = shipped_weights(settings)
    if encoder := open_encoder(settings):
        return f"{encoder_identity(settings)}, {encoder.encode(['a film']).shape[1]} dimensions"
    detail = f"static, {len(weights.vocabulary):,} words, {weights.table.shape[1]} dimensions"
    if engine().index.manifest.weights != weights.fingerprint:
        return f"{detail}; the index has other weights until you run `moviefinder setup`"
    return detail


def check_cache(cache: Cache, settings: Settings) -> str:
    cache.set("doctor", True, 60)
    if not cache.get("doctor"):
        raise ServiceError("Redis does not answer. Check cache.redis_url and that it is running.")
    return "Redis" if settings.cache.redis_url else "in memory"
