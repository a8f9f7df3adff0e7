"""A language model's say on close cases, cached and rationed."""

import hashlib
import json
from typing import NamedTuple, Protocol

from moviefinder.infra.cache import Cache
from moviefinder.infra.metrics import CACHE_LOOKUPS
from moviefinder.language.text import fold
from moviefinder.language.title_keys import spelling
from moviefinder.settings.sections import TitleSettings


class Judgement(NamedTuple):
    match: bool
    confidence: float
    """How sure the verdict is, from 0 to 1."""
    reasoning: str


class Judge(Protocol):
    @property
    def name(self) -> str:
        """The model, whose verdicts are cached under this name."""

    def judge(self, first: str, second: str, context: str | None) -> Judgement | None:
        """Whether both texts name one film; None if the model failed."""


class Hearing:
    """The judgements for one list. A model that fails is not asked again during it."""

    def __init__(self, judge: Judge | None, cache: Cache, settings: TitleSettings) -> None:
        self._judge = judge
        self._cache = cache
        self._settings = settings
        self._calls_left = settings.max_judgements

    def is_close(self, confidence: float) -> bool:
        return self._settings.judge_threshold <= confidence < self._settings.match_threshold

    def ask(self, first: str, second: str, context: str | None = None) -> Judgement | None:
        """None when there is no model, no call left or no answer. A hesitant yes becomes a no."""
        if self._judge is None:
            return None
        pair = sorted(spelling(text) or text for text in (first, second))
        asked = json.dumps([self._judge.name, pair, fold(context or "").split()])
        key = f"judgement:{hashlib.sha256(asked.encode()).hexdigest()}"
        stored = self._cache.get(key)
        CACHE_LOOKUPS.labels("judgements", "hit" if stored else "miss").inc()
        verdict = Judgement(*stored) if stored else None
        if verdict is None and self._calls_left:
            verdict = self._judge.judge(first, second, context)
            self._calls_left = self._calls_left - 1 if verdict else 0
            if verdict:
                self._cache.set(key, list(verdict), self._settings.cache_ttl)
        if verdict and verdict.confidence < self._settings.judge_threshold:
            return verdict._replace(match=False)
        return verdict
