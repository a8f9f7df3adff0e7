"""What a model thinks the film is, and how that mixes with the ranker's probabilities."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from typing_extensions import TypedDict

from moviefinder.settings.advanced import OpinionTuning

Key = TypeVar("Key")
Chances = dict[str, float]
"""By film id. What they leave of 1 is the chance that the film is none of them."""


class Opinion(TypedDict):
    chances: Chances
    trust: float


def opinion_of(picks: Iterable[tuple[str, float]], trust: float, tuning: OpinionTuning) -> Opinion:
    """A film counts once, and the chances are scaled down should they add up to certainty."""
    chances: Chances = {}
    for film_id, chance in picks:
        chances.setdefault(film_id, chance)
    scale = tuning.surest / max(sum(chances.values()), tuning.surest)
    return Opinion(chances={key: scale * each for key, each in chances.items()}, trust=trust)


def share_of(opinion: Opinion, weight: float, tuning: OpinionTuning) -> float:
    say = tuning.say * weight * opinion["trust"]
    return say / (1 + say)


def blended(
    ranked: Mapping[Key, float], picks: Mapping[Key, float], share: float
) -> dict[Key, float]:
    """A weighted mean of two distributions, and so itself one.

    What the picks leave is spread over the other films, and over "none", as the ranker spreads it.
    """
    unpicked = max(1 - sum(ranked.get(film_id, 0.0) for film_id in picks), 1e-6)
    rest = min((1 - sum(picks.values())) / unpicked, 1.0)
    return {
        film_id: (1 - share) * ranked.get(film_id, 0.0)
        + share * picks.get(film_id, rest * ranked.get(film_id, 0.0))
        for film_id in {**ranked, **picks}
    }
