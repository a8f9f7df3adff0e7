"""Films that a description names: as the whole text, as a likeness, or as ruled out."""

import re
from dataclasses import dataclass

import numpy as np

from moviefinder.language.clues import names_a_trait, title_mentions
from moviefinder.search.analysis import stems
from moviefinder.search.documents import Floats
from moviefinder.search.profiles import FAME
from moviefinder.search.ranker import Ranker
from moviefinder.settings.advanced import MentionTuning
from moviefinder.titles.table import TitleTable

_TRAILING_YEAR = re.compile(r"(.*\S)[\s,]+(?:from |\()?((?:19|20)\d\d)\)?")
_LEADING_YEAR = re.compile(r"\s*\(((?:19|20)\d\d)\)")
_TOKEN = re.compile(r"[^\s,./()\"\u201c\u201d]+")
_JOINER = re.compile(r"[\"\u201d'.]*\s*(?:,\s*(?:or |nor |and )?|/|n?or |and )\s*")
_ENDING = re.compile(r"\s*(?:$|[,./()\"\u201d]|(?:but|or|nor|and|either|though|tho)\b)")
# These bound the work on a long text.
_MAX_TITLE_CHARS, _MAX_TITLE_WORDS, _MAX_MENTIONS = 150, 10, 40
_COUNTS = FAME.index("rated") + 1


@dataclass(frozen=True)
class Mentions:
    likened: tuple[int, ...]
    """Rows of every film compared to, the ruled out included."""
    ruled_out: tuple[int, ...]


def titled(text: str, titles: TitleTable, ranker: Ranker) -> list[int]:
    """The films whose title is the whole text, with or without a year."""
    if len(text) > _MAX_TITLE_CHARS or names_a_trait(text):
        return []
    if rows := titles.rows(text):
        return rows
    dated = _TRAILING_YEAR.fullmatch(text.strip())
    return _of_year(titles.rows(dated[1]), int(dated[2]), ranker) if dated else []


def find_mentions(text: str, titles: TitleTable, ranker: Ranker, tuning: MentionTuning) -> Mentions:
    likened, ruled_out = [], []
    for rest, denied in title_mentions(text)[:_MAX_MENTIONS]:
        while found := _leading_title(rest, titles, ranker, tuning):
            row, rest = found
            likened.append(row)
            ruled_out += [row] * denied
            if not (joiner := _JOINER.match(rest)):
                break
            rest = rest[joiner.end() :]
    return Mentions(tuple(likened), tuple(ruled_out))


def _leading_title(
    text: str, titles: TitleTable, ranker: Ranker, tuning: MentionTuning
) -> tuple[int, str] | None:
    ends = [token.end() for token in _TOKEN.finditer(text)][:_MAX_TITLE_WORDS]
    for end in reversed(ends):
        name, rest = text[:end].strip(" \"\u201c'"), text[end:]
        if not _could_be_title(name, rest, ranker, tuning) or not (rows := titles.rows(name)):
            continue
        if dated := _LEADING_YEAR.match(rest):
            rows, rest = _of_year(rows, int(dated[1]), ranker) or rows, rest[dated.end() :]
        fame = _fame(rows, ranker, tuning)
        if fame.max() >= tuning.min_fame:
            return rows[fame.argmax()], rest
    return None


def _could_be_title(name: str, rest: str, ranker: Ranker, tuning: MentionTuning) -> bool:
    """Tells "not Jumanji" from "not old", "not a doctor" and "not Brad Pitt"."""
    if not (words := stems(name)) or names_a_trait(name):
        return False
    if not name.islower() and not name.startswith(("a ", "an ")):
        return not rest[1:2].isupper() or bool(_ENDING.match(rest))
    if not _ENDING.match(rest) or name.startswith(("a ", "an ")):
        return False
    weights = ranker.weights
    term = min(weights.vocabulary.terms(name)[0], len(weights.vocabulary))
    return len(words) > 1 or bool(weights.lower_case[term] < tuning.max_lower_case)


def _of_year(rows: list[int], year: int, ranker: Ranker) -> list[int]:
    years = ranker.documents.years
    exact = [row for row in rows if years[row] == year]
    return exact or [row for row in rows if abs(years[row] - year) == 1]


def _fame(rows: list[int], ranker: Ranker, tuning: MentionTuning) -> Floats:
    bonus = tuning.promoted_fame * ranker.documents.promoted[rows]
    return np.asarray(ranker.profiles.fame[rows, :_COUNTS].sum(1) + bonus, np.float32)


def is_famous_title(text: str, titles: TitleTable, ranker: Ranker, tuning: MentionTuning) -> bool:
    """Nearly any few words are some obscure film's title."""
    fame = _fame(titled(text, titles, ranker), ranker, tuning)
    return bool(fame.max(initial=0) >= tuning.min_fame)
