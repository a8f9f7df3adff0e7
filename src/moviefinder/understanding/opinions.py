"""Read what a user says of films: "seen it, loved it", "add Dune to my watchlist"."""

import re
from dataclasses import dataclass, field

from moviefinder.catalog.film import Film
from moviefinder.language.text import join_words
from moviefinder.replies.watching import NAMES
from moviefinder.tastes.marks import DISLIKED_TO, LIKED_FROM
from moviefinder.tastes.store import KINDS, OPPOSITE, Kind, Taste, Tastes
from moviefinder.understanding.naming import Message, Named

_NOT = (
    r"(?:didnt|dont|did not|do not|never|havent|have not|not|no longer)"
    r"(?: really| much| even| yet)?"
)
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_CUE = re.compile(
    rf"\b(?:(?P<not_seen>{_NOT} (?:seen|watched|see|watch))"
    rf"|(?P<not_wanted>{_NOT} (?:want to|wanna) (?:see|watch))"
    rf"|(?P<neutral>{_NOT} (?:hate|dislike|mind))"
    rf"|(?P<disliked>{_NOT} (?:liked?|loved?|enjoy(?:ed)?|care for)|hated?|disliked?"
    rf"|thumbs down(?: for| to)?"
    r"|(?:cant|couldnt) stand|not (?:a|much of a) (?:big |huge )?fan of|not into)"
    r"|(?P<disliked_before>(?:(?:is|was|are) )?not (?:for me|my (?:thing|taste)))"
    r"|(?P<liked>loved?|liked|(?:i|we)(?: really| also| do| quite)* like|enjoy(?:ed)?|adored?"
    r"|fan of"
    r"|thumbs up(?: for| to)?|my (?:all time )?favou?rites?(?: films?)? (?:is|are))"
    r"|(?P<liked_before>(?:(?:is|are)(?: one of)?|one of) my (?:all time )?favou?rites?"
    r"(?: films?)?)"
    r"|(?P<seen>seen|watched|saw)|(?P<want_to_see>(?:want to|wanna) (?:see|watch))"
    r"|(?P<move>add|put|save|mark|remove|take|delete|forget|give|rated?)"
    rf"|(?P<rating>(?:\d+(?: 5)?|{'|'.join(_COUNTS)}) (?:stars?|out of (?:5|10|five|ten)|10|5))"
    r"(?: for| to)?)\b"
)
_RATING = re.compile(
    rf"(?i)(?<![\w.])(\d{{1,2}}(?:\.\d)?|{'|'.join(_COUNTS)}) ?"
    rf"(?:stars?|(?:/|out of) ?(10|ten|5|five))"
)
_SUPPOSED = re.compile(
    r"\b(?:if|you|would|id|will|ill|might|should|could|do(?= i )|did(?= i )) (?:\w+ )?$"
)
_LISTS: dict[Kind, str] = {
    "disliked": r"disliked?s?",
    "liked": r"liked?s?|favou?rites?",
    "seen": r"(?:un|not )?(?:seen|watched)|history",
    "want_to_see": r"(?:watch ?)?list|later",
}


@dataclass
class Opinion:
    film: Film
    marks: dict[Kind, bool] = field(default_factory=dict)
    """True to set, False to take away."""
    rating: float | None = None


@dataclass
class Opinions:
    by_film: dict[str, Opinion] = field(default_factory=dict)
    unknown: list[Named] = field(default_factory=list)
    lacks_subject: bool = False
    """Whether something was said of "it", and that could be any of several films, or none."""
    is_praise: bool = False

    @property
    def liked(self) -> list[Film]:
        return [each.film for each in self.by_film.values() if each.marks.get("liked")]


def lists_named(plain: str) -> list[Kind]:
    """The user's lists that these words name, such as want_to_see for "my watchlist"."""
    return [kind for kind, names in _LISTS.items() if re.search(rf"\b(?:{names})\b", plain)][:1]


def read_opinions(message: Message) -> Opinions:
    opinions, subject, at = Opinions(), Named(0, message.current), 0
    while cue := message.search(_CUE, at):
        found, start, end = cue
        said = str(found.lastgroup)
        if _SUPPOSED.search(message.plain[: found.start() + 2 * found[0].startswith("i ")]):
            at = end
            continue
        is_after_title = said.endswith("_before") or (said == "rating" and not at)
        named = (
            message.films_at(at, start) if is_after_title and start > at else message.films_at(end)
        )
        at = max(named.end, end)
        marks, rating = _marks(said, found[0], message, start, at)
        if named.unknown and (marks or said == "move"):
            opinions.unknown.append(named)
        if (
            named.films
            or (named.unknown and said != "rating")
            or (named.is_pronoun and not opinions.by_film and not subject.end)
        ):
            subject = subject if named.is_pronoun and subject.end else named
            subject.end = at
        opinions.is_praise |= marks.get("liked", False)
        opinions.lacks_subject |= bool(marks) and not subject.films and not subject.unknown
        for film in subject.films if marks else ():
            opinion = opinions.by_film.setdefault(film.film_id, Opinion(film))
            for kind, holds in marks.items():
                if holds:
                    opinion.marks.pop(OPPOSITE.get(kind, kind), None)
                opinion.marks[kind] = holds
            opinion.rating = rating or opinion.rating
        if said == "move" and marks:  # The list's name, as in "mark it as seen", is no further cue.
            at = _destination(message, at)[1]
    return opinions


def record(opinions: Opinions, tastes: Tastes, user: str) -> str:
    """Store them as one step to undo, and say what was stored."""
    phrases = []
    for opinion in opinions.by_film.values():
        marks = [f"{'' if holds else 'not '}{NAMES[kind]}" for kind, holds in opinion.marks.items()]
        stars = [f"{opinion.rating:g} stars"] if opinion.rating else []
        phrases.append(f"{opinion.film.label} as {join_words(marks + stars)}")
    if not (summary := "; ".join(phrases)):
        return ""
    with tastes.change(user, f"marking {summary}") as change:
        for opinion in opinions.by_film.values():
            film = opinion.film
            old = change.tastes([film.film_id, *film.former_ids])
            new = {taste.kind: taste._replace(film_id=film.film_id) for taste in old}
            for kind, holds in opinion.marks.items():
                was = new.pop(kind, None) or Taste(film.film_id, kind, film.title, film.year)
                if holds:
                    new.pop(OPPOSITE.get(kind, kind), None)
                    new[kind] = was._replace(rating=opinion.rating or was.rating, source="user")
            change.replace_tastes(old, [*new.values()])
    if not change.before:
        return f"I already had {summary}."
    return f'Noted {summary}. Say "undo" to take that back.'


def _marks(
    said: str, words: str, message: Message, start: int, after: int
) -> tuple[dict[Kind, bool], float | None]:
    if said == "rating":
        found = _RATING.match(message.written(start, len(message.words)))
        stars = float(_COUNTS.get(found[1].lower()) or found[1]) if found else 0
        stars /= 2 if found and (found[2] or "").lower() in ("10", "ten") else 1
        if not 0.5 <= stars <= 5:
            return {}, None
        marks: dict[Kind, bool] = {"seen": True}
        if not DISLIKED_TO < stars < LIKED_FROM:
            marks["liked" if stars >= LIKED_FROM else "disliked"] = True
        return marks, stars
    if said == "move":
        where = _destination(message, after)[0]
        removes = words in ("remove", "take", "delete", "forget")
        holds = not removes and not re.search(r"\b(?:un|not )(?:seen|watched)", where)
        return dict.fromkeys(lists_named(where), holds), None
    simple: dict[str, dict[Kind, bool]] = {
        **{kind: {kind: True} for kind in KINDS},
        "not_seen": {"seen": False},
        "not_wanted": {"want_to_see": False},
        "neutral": {"disliked": False},
    }
    return simple[said.removesuffix("_before")], None


def _destination(message: Message, at: int) -> tuple[str, int]:
    """The words after a title that name a list, and the word after them."""
    pattern = re.compile(
        rf"\b(?:to|on|in|from|off|as|for)(?: \w+){{0,3}}? (?:{'|'.join(_LISTS.values())})\b"
    )
    found = message.search(pattern, at)
    return (found[0][0], found[2]) if found and found[1] == at else ("", at)
