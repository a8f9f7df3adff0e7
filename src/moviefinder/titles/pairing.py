"""Score names against each other, with the catalogue as a source of knowledge only."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from moviefinder.language.title_keys import spelling
from moviefinder.titles.candidates import Candidates
from moviefinder.titles.likeness import NO_SUBTITLE, Name, likeness
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.titles.query import Reading, parse_query


class Item:
    """One name on a list."""

    def __init__(self, text: str, matcher: TitleMatcher) -> None:
        self.text = text
        self.spelling = spelling(text)
        query, found = parse_query(text), matcher.exact(text)
        self.film = found.film if found else None
        readings = list(query.readings) or [Reading((text,), None)]
        if self.film and (query.imdb_id or query.tmdb_id or query.page_id or not query.readings):
            readings = [Reading((self.film.title,), self.film.year)]
        self.names = [(Name(title), r.year) for r in readings for title in r.titles]
        self.needs_year = False
        if len(readings) > 1 and readings[0].year is None:
            if matcher.knows(readings[0].titles[0]):
                self.names = [(Name(title), None) for title in readings[0].titles]
            # With no such film of that year, "Wonder Woman 1984" may well be a sequel's title.
            self.needs_year = not self.film and matcher.knows(readings[-1].titles[0])

    def pairs(self, other: "Item") -> Iterator[tuple[Name, Name, tuple[int | None, int | None]]]:
        for name, year in self.names:
            for theirs, when in other.names:
                unsure = (self.needs_year and year) or (other.needs_year and when)
                if (year and when) or not unsure:
                    yield name, theirs, (year, when)


class Score(NamedTuple):
    confidence: float
    reasoning: str
    ruled_out: bool = False


def exactness(typed: Item, known: Item) -> tuple[float, bool] | None:
    """For the same title, how far the years and spellings are apart; otherwise None."""
    gaps = [
        abs(years[0] - years[1]) if years[0] and years[1] else 0.5 * (years[0] != years[1])
        for name, theirs, years in typed.pairs(known)
        if name.key == theirs.key
    ]
    if not gaps or min(gaps) > 1:
        return None
    # Two films of one title that came out a year apart are still two films.
    if min(gaps) == 1 and typed.film and known.film and typed.film != known.film:
        return None
    return min(gaps), typed.spelling != known.spelling


def score(typed: Item, known: Item, matcher: TitleMatcher) -> Score:
    tuning = matcher.tuning
    if typed.film and typed.film == known.film:
        return Score(tuning.same_film, f"both are titles of {typed.film.label}")
    scores = []
    for name, theirs, years in typed.pairs(known):
        forward = likeness(name, theirs, tuning, years, matcher.is_word)
        backward = likeness(theirs, name, tuning, years[::-1], matcher.is_word)
        for alike, short in ((forward, typed), (backward, known)):
            confidence, reason = alike.confidence, alike.reason
            if alike.kind is NO_SUBTITLE and (short.film or (short is known and not typed.film)):
                confidence, reason = min(confidence, tuning.two_films), "the longer may be a sequel"
            scores.append(Score(confidence, reason, forward.ruled_out))
    best = max(scores, default=Score(0.0, "the titles differ"))
    if typed.film and known.film:
        fewer, more = sorted(film.rating_count for film in (typed.film, known.film))
        # A slip for a famous title often spells an obscure one.
        if more < tuning.far_better_known * (fewer + 10):
            reason = f"{typed.film.label} and {known.film.label} are two films"
            return Score(min(best.confidence, tuning.two_films), reason, best.ruled_out)
    return best


def meaning(cosine: float, share: float) -> Score:
    reason = "the words are alike in meaning" if cosine > 0.6 else "the spelling and meaning differ"
    return Score(round(max(cosine, 0.0) * share, 3), reason)


class NameList:
    """A list of names in which others are looked up."""

    def __init__(self, texts: Sequence[str], matcher: TitleMatcher) -> None:
        self.items = [Item(text, matcher) for text in texts]
        self._matcher = matcher
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for position, item in enumerate(self.items):
            film_ids = [item.film.film_id] if item.film else []
            for key in {*(name.key for name, _ in item.names), *film_ids}:
                self._by_key[key].append(position)

    def exact(self, typed: Item) -> list[tuple[tuple[float, bool], int]]:
        """The positions of the same title, the closest first."""
        found = ((exactness(typed, self.items[at]), at) for at in self._namesakes(typed))
        return sorted((distance, at) for distance, at in found if distance is not None)

    def alike(self, typed: Item, *, by_meaning: bool) -> list[tuple[Score, int]]:
        """Scored positions, the best first."""
        candidates, owners = self._candidates
        near = {owners[at] for name, _ in typed.names for at in candidates.near(name, None)}
        scores = {
            at: score(typed, self.items[at], self._matcher) for at in near | self._namesakes(typed)
        }
        if by_meaning and (encode := self._matcher.encode):
            share = self._matcher.tuning.meaning_share
            for at, cosine in candidates.by_meaning(typed.names[0][0].text, encode):
                lexical = score(typed, self.items[owners[at]], self._matcher)
                if not lexical.ruled_out:
                    scores[owners[at]] = max(lexical, meaning(cosine, share))
        return sorted(((s, at) for at, s in scores.items()), key=lambda f: (-f[0].confidence, f[1]))

    def _namesakes(self, typed: Item) -> set[int]:
        keys = [*(name.key for name, _ in typed.names), typed.film.film_id if typed.film else ""]
        return {at for key in keys for at in self._by_key.get(key, ())}

    @cached_property
    def _candidates(self) -> tuple[Candidates, list[int]]:
        titles = [name.text for item in self.items for name, _ in item.names]
        owners = [at for at, item in enumerate(self.items) for _ in item.names]
        return Candidates(titles, [None] * len(titles)), owners
