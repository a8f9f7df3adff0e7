"""The facts that a description states outright: dates, kinds of film and other titles."""

import re
from dataclasses import dataclass

from moviefinder.language.text import fold

Span = tuple[int, int]

_DECADE_WORDS = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_DATE = re.compile(
    r"(?P<part>(?:(?:early|mid(?:dle)?|late)(?:[ /-]+(?:to|or)?[ -]*))*)(?:the )?'?"
    r"(?:(?<![\d$])(?P<decade>(?:19|20)?\d0)'?s\b|(?<![\d$])(?P<year>19\d\d|20[0-3]\d)(?!\d)"
    rf"|(?P<word>{'|'.join(_DECADE_WORDS)}|noughties))"
)
_PARTS = {"early": (0, 4), "mid": (3, 7), "late": (5, 9)}
_CLAUSE = re.compile(r"[.!?;\n\]]")
_ROLES = re.compile(
    r"\b(?:(?P<age>(?:his|her|their|my)\b(?= *$))"
    r"|(?P<story>set (?:in|during|around)|setting|t(?:akes?|ook|aking) place"
    r"|back (?:in time )?to|based in)"
    r"|(?P<latest>before|pre|prior to|no later than|older than|no(?:t|thing) after)"
    r"(?=[ -]*(?:the )?$)"
    r"|(?P<earliest>after|post|since|newer than)(?=[ -]*(?:the )?$)"
    r"|(?P<seen>saw|seen|seeing|watch\w*|rented|aired|as a (?:kid|child)|when i was|on tv)"
    r"|(?P<made>made|released|came out|from|filmed|produced))\b"
)
_TRAIT_WORDS = {
    "animation": r"animat(?:ed|ion)|cartoons?|anime|claymation|stop[ -]motion|pixar",
    "black-and-white": r"black[ -]?(?:and|&|n|/)[ -]?white|b[&/]w",
    "silent": r"silent (?:film|movie|era)",
    "short": r"short (?:film|movie)",
    "television": r"(?:tv|television|lifetime|hallmark) (?:film|movie)|made[ -]for[ -]tv",
    "horror": r"horror|slasher|scary",
    "comedy": r"comedy|funny|rom-?com",
    "science fiction": r"sci[ -]?fi|science[ -]fiction",
    "romance": r"romance|romantic|love story",
    "family": r"(?:kid'?s'?|children'?s|family) (?:film|movie)|for (?:kids|children)",
    "war": r"war (?:film|movie)",
    "western": r"western",
    **{name: name for name in ("musical", "documentary", "thriller", "fantasy", "drama")},
    **{name: rf"{name}(?= *(?:film|movie|[,/.]|$))" for name in ("action", "crime", "adventure")},
    "English": r"english",
    **{name: name.lower() for name in ("French", "German", "Italian", "Russian", "Korean")},
    "Japanese": r"japanese",
    "Spanish": r"spanish|mexican",
    "Chinese": r"chinese|hong kong|cantonese|mandarin",
    "Indian": r"bollywood|hindi|tamil|telugu|indian (?:film|movie)",
    "Nordic": r"swedish|danish|norwegian|finnish|icelandic|scandinavian|nordic",
    "United States": r"american|hollywood",
    "United Kingdom": r"british",
    "Canada": r"canadian",
    "Australia": r"australian",
}
_OPPOSITES = {
    "animation": r"live[ -]action|real (?:actors|people|persons)",
    "black-and-white": r"in colou?r|colou?r (?:film|movie)",
    "English": r"foreign|subtitle[sd]|dubbed",
}
_TRAIT_RULES = [
    *((name, True, re.compile(rule)) for name, rule in _TRAIT_WORDS.items()),
    *((name, False, re.compile(rule)) for name, rule in _OPPOSITES.items()),
]
_TRAIT = re.compile(
    r"\b(?P<no>(?:not|no|non|isn'?t|wasn'?t|don'?t think it(?: was|'?s))[ -]"
    r"(?:(?:an?|in|really) )*)?"
    rf"(?:{'|'.join(rule.pattern for _, _, rule in _TRAIT_RULES)})\b"
)
_MENTION = re.compile(
    r"\b(?:(?P<no>not|isn'?t|wasn'?t|nor|ruled out)|like|similar to|reminds? me of|reminded me of)"
    r"[: ]+(?:the (?:movie|film) )?(?=(?P<rest>[^\n;!?]{2,160}))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clues:
    made: tuple[Span, ...] = ()
    """Years in which the film is said to have been made."""
    seen: tuple[Span, ...] = ()
    """Years in which it was watched, or that it is said to be older than."""
    story: tuple[Span, ...] = ()
    """Years in which its story is set."""
    traits: tuple[tuple[str, bool], ...] = ()
    """Members of `documents.TRAITS`, each with whether it is said to hold."""
    plain: str = ""
    """The text, folded."""
    searchable: str = ""
    """The text without denied traits, whose words would match the wrong films."""


def read_clues(text: str) -> Clues:
    folded = fold(text)
    spans: dict[str, list[Span]] = {"made": [], "seen": [], "story": []}
    for role, span in _dates(folded):
        spans[role].append(span)
    traits: dict[str, bool] = {}

    def note(found: re.Match[str]) -> str:
        start = found.end("no") if found["no"] else found.start()
        name, holds, _ = next(entry for entry in _TRAIT_RULES if entry[2].match(folded, start))
        traits[name] = holds != bool(found["no"])
        return "" if found["no"] else found[0]

    searchable = _TRAIT.sub(note, folded)
    made, seen, story = map(tuple, spans.values())
    return Clues(made, seen, story, tuple(traits.items()), folded, searchable)


def names_a_trait(text: str) -> bool:
    return _TRAIT.fullmatch(fold(text)) is not None


def made_dates(text: str) -> list[str]:
    """The words that date the film itself, and not its story or a viewing."""
    lower = text.lower()
    spans = read_clues(text).made
    return [
        found[0].strip()
        for found in _DATE.finditer(lower)
        if any(first <= _span(found)[0] <= last for first, last in spans)
    ]


def title_mentions(text: str) -> list[tuple[str, bool]]:
    """What follows each "not" or "like", which may open with titles, and whether it is denied."""
    plain = text.replace("\u2019", "'")
    return [(found["rest"], bool(found["no"])) for found in _MENTION.finditer(plain)]


def _dates(text: str) -> list[tuple[str, Span]]:
    dates: list[tuple[str, Span]] = []
    end = -99
    for found in _DATE.finditer(text) if re.search(r"\d\d|ties", text) else ():
        first, last = _span(found)
        before = _CLAUSE.split(text[max(0, found.start() - 70) : found.start()])[-1]
        role = ["made", *(str(cue.lastgroup) for cue in _ROLES.finditer(before))][-1]
        joined = (
            re.fullmatch(r" ?(?:-|to|and|/|or) ?", text[end : found.start()]) if dates else None
        )
        end = found.end()
        if joined:
            role, earlier = dates.pop()
            first, last = min(first, earlier[0]), max(last, earlier[1])
        elif role == "earliest":
            role, last = "made", last + 15
        elif role == "latest":
            role, last = "seen", first
        if role != "age":
            dates.append((role, (first, last)))
    return dates


def _span(found: re.Match[str]) -> Span:
    if found["year"]:
        return int(found["year"]), int(found["year"])
    if word := found["word"]:
        start = 1920 + 10 * _DECADE_WORDS.index(word) if word in _DECADE_WORDS else 2000
    else:
        start = int(found["decade"])
        start += 0 if start > 1000 else 2000 if start < 30 else 1900
    parts = [offsets for name, offsets in _PARTS.items() if name in found["part"]] or [(0, 9)]
    return start + parts[0][0], start + parts[-1][1]
