"""Find which of the films on show some words point at: by number, title or attribute."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moviefinder.catalog.film import Film
from moviefinder.catalog.genres import genres_of
from moviefinder.catalog.origins import ORIGINS
from moviefinder.dialogue.clauses import TALK, Clause
from moviefinder.search.clues import read_clues
from moviefinder.search.documents import TRAITS, traits_of
from moviefinder.titles.pick import best_title

_CARDINALS = "one two three four five six seven eight nine ten".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBERS = {
    **{word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)},
    **{f"{n}{suffix}": n for n in range(1, 21) for suffix in ("", "st", "nd", "rd", "th")},
}
_COUNT = r"(two|three|four|five|[2-9]|couple)"
_END = re.compile(
    rf"(?:the )?(first|top|last|bottom|final)(?: {_COUNT})?(?: ones?| films?| results?)?"
)
_RANGE = re.compile(r"(\d+) (?:to|through|thru) (\d+)")
_SINGLE = re.compile(
    r"(?:the |number |option |film |choice |num |nr )*(\w+)(?: one| film| option)?"
)
_ATTRIBUTE = re.compile(
    r"(?:the|that) (?:(?:one|film) (?:from|with|by|starring|about|directed by|in) (.+)"
    r"|(.+) (?:one|film))"
)
_MAX_WORDS = 9
_PLAIN_WORDS = TALK | _NUMBERS.keys()


@dataclass(frozen=True)
class Pointed:
    places: tuple[int, ...]
    """From 0. A number past the end of the list is kept, for the caller to refuse."""
    rest: Clause
    """The clause without the references."""
    is_ambiguous: bool
    """Whether one attribute fitted several films."""


def point(clause: Clause, shown: Sequence[Film]) -> Pointed:
    """Take every reference out of the clause, the longest first."""
    words, places, rest, ambiguous = clause.words, list[int](), list[str](), False
    titles = {word for film in shown for word in _title_words(film)}
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _MAX_WORDS), start, -1):
            span = words[start:end]
            numbered = _by_number(span, words[start - 1] if start else "", len(shown), len(words))
            found = numbered or _by_title(span, shown, titles) or _by_attribute(span, shown)
            if found:
                ambiguous |= len(found) > 1 and not numbered
                places += found
                start = end
                break
        else:
            rest.append(words[start])
            start += 1
    return Pointed(tuple(dict.fromkeys(places)), Clause.of(" ".join(rest)), ambiguous)


def _by_number(span: Sequence[str], before: str, count: int, clause_length: int) -> list[int]:
    text = " ".join(span)
    if end := _END.fullmatch(text):
        size = min(_NUMBERS.get(end[2], 2) if end[2] else 1, count)
        return list(range(size) if end[1] in ("first", "top") else range(count - size, count))
    if ranged := _RANGE.fullmatch(text):
        return list(range(max(int(ranged[1][:3]) - 1, 0), min(int(ranged[2][:3]), count)))
    if text in ("the middle one", "middle one", "the one in the middle") and count % 2:
        return [count // 2]
    single = _SINGLE.fullmatch(text)
    if not single or single[1] not in _NUMBERS or before in ("all", "these", "those"):
        return []
    # "one" is mostly a pronoun.
    if single[1] == "one" and clause_length > 1 and span[0] not in ("number", "option", "choice"):
        return []
    return [_NUMBERS[single[1]] - 1]


def _title_words(film: Film) -> set[str]:
    return {word for title in (film.title, *film.other_titles) for word in Clause.of(title).words}


def _by_title(span: Sequence[str], shown: Sequence[Film], titles: set[str]) -> list[int]:
    if len(span) > 2 and span[0] == "the" and span[-1] == "one" and span[-1] not in titles:
        span = span[1:-1]
    # A reference neither starts nor ends with small talk that no title has.
    if any(word in TALK and word not in titles for word in (span[0], span[-1])):
        return []
    if _PLAIN_WORDS.issuperset(span):
        is_own = [tuple(span) == Clause.of(film.title).words for film in shown]
        return [is_own.index(True)] if any(is_own) and len(span) > 1 else []
    place = best_title(" ".join(span), shown)
    return [] if place is None else [place]


def _by_attribute(span: Sequence[str], shown: Sequence[Film]) -> list[int]:
    if not (found := _ATTRIBUTE.fullmatch(" ".join(span))):
        return []
    attribute = (found[1] or found[2]).removeprefix("the ")
    years = [film.year for film in shown if film.year]
    if years and attribute in ("oldest", "older", "old", "earliest", "original"):
        return [place for place, film in enumerate(shown) if film.year == min(years)]
    if years and attribute in ("newest", "newer", "new", "latest", "most recent", "recent"):
        return [place for place, film in enumerate(shown) if film.year == max(years)]
    if len(attribute.split()) > 3 or TALK.issuperset(attribute.split()):
        return []
    return [place for place, film in enumerate(shown) if _has(film, attribute)]


def _has(film: Film, attribute: str) -> bool:
    if re.fullmatch(r"\d\d", attribute):
        return bool(film.year) and str(film.year).endswith(attribute)
    clues = read_clues(attribute)
    if clues.made or clues.traits:
        traits = dict(zip(TRAITS, traits_of(film), strict=True))
        in_time = all(first <= (film.year or 0) <= last for first, last in clues.made)
        return in_time and all(traits[name] == holds for name, holds in clues.traits)
    origins = {o.adjective.lower() for o in ORIGINS if o.country in film.countries}
    names = [set(Clause.of(name).words) for name in (*film.directors, *film.cast)]
    return (
        attribute in origins
        or any(genre in film.genres for genre in genres_of([attribute]))
        or any(name.issuperset(attribute.split()) for name in names)
    )
