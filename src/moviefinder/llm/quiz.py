"""Find out, within the call itself, whether a model can tell films from their plots.

Beside the user's description it gets a few pieces of plot, with the names taken out, whose films
are known. Its opinion of the user's film counts as far as it gets those right.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from moviefinder.catalog.film import Film
from moviefinder.llm.prompts import clip
from moviefinder.search.analysis import STOP_WORDS
from moviefinder.search.passages import plot_sentences
from moviefinder.settings.advanced import AdvancedSettings, QuizTuning

_CAPITALISED = re.compile(r"\b[^\W\d_a-z][\w.-]*(?<![.-])")
_ASIDE = re.compile(r"\s*\([^)]*\)")


@dataclass(frozen=True)
class Quiz:
    films: list[Film]
    questions: list[str]
    tuning: QuizTuning

    def trust(self, right: Iterable[bool], from_list: bool = False) -> float:
        """From 0 to 1. A single right answer may be luck."""
        score = sum(right)
        mistakes = len(self.films) - score
        scale = self.tuning.trust_from_list if from_list else self.tuning.trust
        is_passed = score >= self.tuning.min_right and mistakes < len(scale)
        return scale[mistakes] if is_passed else 0.0


def set_quiz(
    films: Iterable[Film],
    room: int,
    advanced: AdvancedSettings,
    seen: Mapping[str, Sequence[str]] = {},
) -> Quiz:
    """On the best-known of the films, leaving out the sentences that the model has `seen`."""
    tuning = advanced.quiz
    quiz, length = Quiz([], [], tuning), min(tuning.max_chars, room // tuning.questions - 4)
    published = [film for film in films if film.plot and film.plot_source != "user"]
    for film in sorted(published, key=lambda film: (-film.rating_count, film.year or 9999)):
        shown = [line.rstrip("…") for line in seen.get(film.film_id, ())]
        plot, _ = plot_sentences(film, advanced.passages)
        lines = [line for line in plot if not line.startswith(tuple(shown))]
        # Taking out names and asides shortens the text, so more is read than will be kept.
        question = _nameless(" ".join(lines)[: 3 * length], film)
        if len(question) >= tuning.min_chars:
            quiz.films.append(film)
            quiz.questions.append(clip(question, length))
        if len(quiz.films) == tuning.questions:
            break
    return quiz


def _nameless(text: str, film: Film) -> str:
    ordinary = STOP_WORDS | set(re.findall(r"\b[a-z]+", film.plot))

    def masked(word: re.Match[str]) -> str:
        return word[0] if word[0].lower() in ordinary else "X"

    return re.sub(r"\bX(?:\.? X\b)+", "X", _CAPITALISED.sub(masked, _ASIDE.sub("", text)))
