"""Learn each intent's weights. It reads only the earliest 80% of each person's ratings."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from moviefinder.recommend.blend import best
from moviefinder.recommend.profile import LIKED, Profile
from moviefinder.recommend.ratings import Ratings
from moviefinder.recommend.signals import PARTS, SIGNALS, Signals
from moviefinder.search.documents import Floats, Ints
from training.rating_splits import by_person, folds, profile_of, split, trained_on

Example = tuple[Floats, Floats]
"""Some films' parts, and how much each of the films counts as a right answer."""

_FAME = PARTS.index("fame")
_PER_PART = 100
_WIDEST_TAG, _OBSCURITY = 40, 0.5
_SHORT_HISTORY, _POPULAR_FILMS = 3, 300
_RIDGE, _NEWTON_STEPS = 1e-4, 15


def learn_weights(ratings: Ratings, tags: Path, signals: Signals) -> dict[str, Any]:
    """The content of `weights.json`. `tags` is MovieLens's file of them."""
    training, _ = split(ratings)
    lessons = {
        "for_me": _for_me(training, signals),
        "similar": _similar(training, _tagged(tags, ratings), signals),
        "trending": _trending(training, signals),
    }
    return {aim: _grouped(fit([*examples])) for aim, examples in lessons.items()}


def fit(examples: Sequence[Example]) -> Floats:
    """The weights, none negative, under which a softmax best predicts the right answers."""
    examples = [example for example in examples if example[1].any()]
    kept = np.ones(examples[0][0].shape[1], bool)
    while True:
        weights = np.zeros(len(kept), np.float32)
        weights[kept] = _newton([(parts[:, kept], right) for parts, right in examples])
        if weights.min() >= 0:
            return weights
        kept[weights.argmin()] = False


def _newton(examples: Sequence[Example]) -> np.ndarray:
    weights = np.zeros(examples[0][0].shape[1])
    ridge = _RIDGE * sum(right.sum() for _, right in examples)
    for _ in range(_NEWTON_STEPS):
        slope, curve = -ridge * weights, ridge * np.eye(len(weights))
        for parts, right in examples:
            scores = parts @ weights
            chances = np.exp(scores - np.logaddexp.reduce(scores))
            centred = parts - chances @ parts
            slope += right @ centred
            curve += right.sum() * (centred.T * chances) @ centred
        step = np.linalg.solve(curve, slope)
        weights += step / max(1, abs(step).max() / 2)  # A full step from afar can overshoot.
    return weights


def _for_me(ratings: Ratings, signals: Signals) -> Iterator[Example]:
    """From a history, the films liked next; at two points of each person's time."""
    for known in (ratings, split(ratings, 0.75)[0]):
        past, future = split(known)
        model, histories = trained_on(past, signals), by_person(past)
        for person, later in by_person(future).items():
            if len(liked := _liked(later)):
                profile = profile_of(histories[person])
                parts = model.parts(profile)
                rows = _candidates(parts, profile.rows)
                # A keen rater counts for more, but not in proportion.
                yield parts[:, rows].T, np.isin(rows, liked).astype(np.float32) / len(liked) ** 0.5


def _similar(ratings: Ratings, groups: list[list[int]], signals: Signals) -> Iterator[Example]:
    """From one film, those that people gave the same tag, such as "heist".

    Ratings cannot teach this: what the same people like is mostly what is famous and of the same
    years. Famous films also get more tags, so a film counts for less the more people rated it.
    """
    model = trained_on(ratings, signals)
    counts = np.bincount(ratings.rows[ratings.rows >= 0], minlength=len(signals.graph))
    worth = (counts + 3.0) ** -_OBSCURITY
    for seed in sorted({row for group in groups for row in group}):
        parts = model.parts(Profile.of_films([seed]))
        rows = _candidates(parts, np.array([seed]))
        alike = sum(np.isin(rows, group) / (len(group) - 1) for group in groups if seed in group)
        right = alike * worth[rows] / sum(seed in group for group in groups)
        yield parts[:, rows].T, right.astype(np.float32)


def _tagged(path: Path, ratings: Ratings) -> list[list[int]]:
    """The rows that have each tag."""
    row_of = dict(zip(ratings.movies.tolist(), ratings.rows.tolist(), strict=True))
    groups: dict[str, set[int]] = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as lines:
        for entry in csv.DictReader(lines):
            if (row := row_of.get(int(entry["movieId"]), -1)) >= 0:
                groups[entry["tag"].lower()].add(row)
    return [sorted(rows) for rows in groups.values() if 1 < len(rows) <= _WIDEST_TAG]


def _trending(ratings: Ratings, signals: Signals) -> Iterator[Example]:
    """From a newcomer's first ratings, the popular films that they go on to like."""
    for others, newcomers in folds(ratings):
        model = trained_on(others, signals)
        popular = best(model.standing.fame, _POPULAR_FILMS)
        for own in by_person(newcomers).values():
            is_first = np.arange(len(own.rows)) < _SHORT_HISTORY
            profile, liked = profile_of(own.only(is_first)), _liked(own.only(~is_first))
            rows = np.setdiff1d(popular, profile.rows)
            right = np.asarray(np.isin(rows, liked) / max(len(liked), 1), np.float32)
            yield model.parts(profile)[:, rows].T, right


def _liked(ratings: Ratings) -> Ints:
    return np.asarray(ratings.rows[(ratings.values == LIKED) & (ratings.rows >= 0)])


def _candidates(parts: Floats, seen: Ints) -> Ints:
    """The films that any part puts first, which are the ones that the weights must tell apart."""
    fame = parts[_FAME].copy()
    fame[seen] = -np.inf
    telling = parts[: PARTS.index("era")]
    return np.unique(np.concatenate([best(3 * part + fame, _PER_PART) for part in (*telling, 0)]))


def _grouped(weights: Floats) -> dict[str, Any]:
    by_part = dict(zip(PARTS, weights.tolist(), strict=True))
    grouped = {}
    for signal, parts in SIGNALS.items():
        total = sum(by_part[part] for part in parts)
        # A signal that earned no weight still needs parts, for whoever gives it some.
        shares = {
            part: round(by_part[part] / total if total else 1 / len(parts), 3) for part in parts
        }
        grouped[signal] = {"weight": round(total, 3), "parts": shares}
    return grouped
