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

QUESTIONS = 3
LONGEST_QUESTION = 420
_SHORTEST_QUESTION = 150
_TRUST_BY_MISTAKES = (1.0, 0.75)
_TRUST_FROM_A_LIST = (1.0, 0.1)  # Picking from a list, a weak model now and then gets two right.
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][\w.-]*(?<![.-])")
_ASIDE = re.compile(r"\s*\([^)]*\)")


@dataclass(frozen=True)
class Quiz:
    films: list[Film]
    questions: list[str]

    def trust(self, right: Iterable[bool], from_list: bool = False) -> float:
        """From 0 to 1. A single right answer may be luck."""
        score = sum(right)
        mistakes = len(self.films) - score
        is_passed = score >= 2 and mistakes < len(_TRUST_BY_MISTAKES)
        scale = _TRUST_FROM_A_LIST if from_list else _TRUST_BY_MISTAKES
        return scale[mistakes] if is_passed else 0.0


def set_quiz(films: Iterable[Film], room: int, seen: Mapping[str, Sequence[str]] = {}) -> Quiz:
    """On the best-known of the films, leaving out the sentences that the model has `seen`."""
    quiz, length = Quiz([], []), min(LONGEST_QUESTION, room // QUESTIONS - 4)
    published = [film for film in films if film.plot and film.plot_source != "user"]
    for film in sorted(published, key=lambda film: (-film.rating_count, film.year or 9999)):
        shown = [line.rstrip("…") for line in seen.get(film.film_id, ())]
        lines = [line for line in plot_sentences(film)[0] if not line.startswith(tuple(shown))]
        question = _nameless(" ".join(lines)[: 3 * length], film)
        if len(question) >= _SHORTEST_QUESTION:
            quiz.films.append(film)
            quiz.questions.append(clip(question, length))
        if len(quiz.films) == QUESTIONS:
            break
    return quiz


def _nameless(text: str, film: Film) -> str:
    ordinary = STOP_WORDS | set(re.findall(r"\b[a-z]+", film.plot))

    def masked(word: re.Match[str]) -> str:
        return word[0] if word[0].lower() in ordinary else "X"

    return re.sub(r"\bX(?:\.? X\b)+", "X", _CAPITALISED.sub(masked, _ASIDE.sub("", text)))
