"""Find the films that a message names: by title, by their place in the list, or as "it"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from moviefinder.catalog.film import Film
from moviefinder.recommend.wish_words import NAMED
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.understanding.clauses import TALK, Clause
from moviefinder.understanding.intent import Scene
from moviefinder.understanding.references import point

_LONGEST_TITLE, _MOST_FILMS, _KNOWN_RATINGS = 14, 20, 100
_ONE = re.compile(r"(?:it|that|this)(?: one| film)?|the film")
_ALL = re.compile(
    r"(?:(?:all|both) (?:of )?)?(?:them|these|those)(?: all| both| films)?|all(?: three| 3)?|both"
)
_JOINS = frozenset({"and", "or", "nor"})
_AFTER_TITLE = _JOINS | frozenset(
    """but with without for from to on in off as that which except only under over please too so a
    already before yet very much lol tbh is was what any though last yesterday tonight recently
    again now i it loved liked hated didnt really at twice because rated set""".split()
)
_NO_TITLE = re.compile(
    r"(?:i|we|ive|im|it|its|what|any|anything|something|some|also|really|loved?|liked?|hated?"
    r"|seen|watched|didnt|dont|not|no|but|please|thanks|add|put|can|got|give|recommend)\b"
)


@dataclass
class Named:
    end: int
    """The first word after the names."""
    films: list[Film] = field(default_factory=list)
    is_pronoun: bool = False
    unknown: str = ""
    """What stood where a title was expected."""
    nearest: Sequence[Film] = ()


class Message:
    """A user's message as plain words, which patterns search and titles are read from."""

    def __init__(self, text: str, scene: Scene, matcher: TitleMatcher) -> None:
        self.text, self.scene, self._matcher = text, scene, matcher
        clause = Clause.of(text)
        self.words, self._starts = clause.words, (*clause.starts, len(text))
        self.plain = clause.plain
        self._titles: list[tuple[int, int]] = []

    @property
    def current(self) -> list[Film]:
        """What "it" means, if that is clear."""
        scene = self.scene
        if scene.phase == "qa" and scene.confirmed:
            return [scene.confirmed]
        return [*scene.shown] if len(scene.shown) == 1 else []

    def search(
        self, pattern: re.Pattern[str], start: int = 0
    ) -> tuple[re.Match[str], int, int] | None:
        """The next match from this word on, with its first word and the word after its last."""
        offset = len(" ".join(self.words[:start])) + bool(start)
        if start >= len(self.words) or not (found := pattern.search(self.plain, offset)):
            return None
        return (
            found,
            self.plain.count(" ", 0, found.start()),
            self.plain.count(" ", 0, found.end()) + 1,
        )

    def without_titles(self) -> str:
        """The text, less the titles read so far, so that "American Psycho" is no wish."""
        text = self.text
        for start, end in self._titles:
            at, size = self._starts[start], len(self.written(start, end))
            text = text[:at] + " " * size + text[at + size :]
        return text

    def written(self, start: int, end: int) -> str:
        return self.text[self._starts[start] : self._starts[end]].rstrip(" ,.;:!?(\"'\u201d\n-")

    def films_at(self, start: int, stop: int | None = None) -> Named:
        """The one film, or the list of them, that begins at this word."""
        stop = len(self.words) if stop is None else stop
        if start >= stop or (start and self._ends_clause(start) and ":" not in self._gap(start)):
            return Named(start)
        named = self._first_at(start, stop)
        while named.films and named.end < stop and len(named.films) < _MOST_FILMS:
            is_joined = self.words[named.end] in _JOINS
            at = named.end + is_joined
            is_list = is_joined or "," in self._gap(at)
            if not is_list or at >= stop or _NO_TITLE.match(" ".join(self.words[at:stop])):
                break
            more = self._first_at(at, stop)
            if not more.films:
                if self.written(at, at + 1)[:1].isupper():
                    named.unknown, named.nearest = more.unknown, more.nearest
                break
            named.films += more.films
            named.end = more.end
        return named

    def _first_at(self, start: int, stop: int) -> Named:
        ends = [*self._ends(start, stop)]
        for end in reversed(ends):
            text, plain = self.written(start, end), " ".join(self.words[start:end])
            # "I loved It" names the film, where nothing else is meant.
            if _ONE.fullmatch(plain) and not (text == "It" and start and not self.current):
                return Named(end, self.current, is_pronoun=True)
            if _ALL.fullmatch(plain):
                return Named(end, [*self.scene.shown], is_pronoun=True)
            if films := self._shown(text) or self._titled(text, exactly=True):
                self._titles.append((start, end))
                return Named(end, films)
        clause_end = next((end for end in ends if self._ends_clause(end)), ends[-1] if ends else 0)
        ends = [end for end in ends if end <= clause_end]
        for end in dict.fromkeys(ends[-1:] + ends[:2]):
            if films := self._titled(self.written(start, end), exactly=False):
                self._titles.append((start, end))
                return Named(end, films)
        but = next((end for end in ends if self.words[end : end + 1] == ("but",)), clause_end)
        text = self.written(start, but or min(start + _LONGEST_TITLE, stop))[:200]
        if _AFTER_TITLE.union(TALK).issuperset(Clause.of(text).words):
            return Named(start)
        return Named(start, unknown=text, nearest=self._matcher.match(text).alternatives)

    def _ends(self, start: int, stop: int) -> Iterator[int]:
        for end in range(start + 1, min(start + _LONGEST_TITLE, stop) + 1):
            following = self.words[end : end + 2]
            is_rating = following[1:] in (("stars",), ("star",), ("out",), ("10",))
            if end == stop or self._ends_clause(end) or following[0] in _AFTER_TITLE or is_rating:
                yield end

    def _gap(self, at: int) -> str:
        """What stands between this word and the one before."""
        before = self.text[self._starts[at - 1] : self._starts[at]]
        return re.sub(r"^.*\w", "", before, flags=re.DOTALL)

    def _ends_clause(self, at: int) -> bool:
        return at == len(self.words) or bool(re.search(r"[,.;:!?\n]| - ", self._gap(at)))

    def _shown(self, text: str) -> list[Film]:
        shown = self.scene.shown
        pointed = point(Clause.of(text), shown) if shown else None
        if not pointed or pointed.rest.words or pointed.is_ambiguous:
            return []
        return [shown[place] for place in pointed.places if 0 <= place < len(shown)]

    def _titled(self, text: str, exactly: bool) -> list[Film]:
        clause, is_plain = Clause.of(text), text == text.lower()
        kind = clause.plain.removeprefix("a ").removesuffix(" films") if is_plain else clause.plain
        is_kind = any(
            rule.fullmatch(kind) for what, *_, rule in NAMED if is_plain or what == "genres"
        )
        is_place = self.scene.shown and text.isdecimal() and len(text) < 3
        if is_kind or is_place or (is_plain and clause.is_talk) or len(text) > 200:
            return []
        match = self._matcher.exact(text) if exactly else self._matcher.match(text)
        if not match or not (film := match.film):
            return []
        # Nearly any two words are some obscure film's title.
        is_known = (
            film.rating_count >= _KNOWN_RATINGS or film.synopsis or film.plot_source != "wikipedia"
        )
        return [film] if is_known or not is_plain or len(clause.words) > 2 else []
