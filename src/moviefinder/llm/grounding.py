"""Check a model's prose against what it was given."""

import re

from moviefinder.language.text import fold
from moviefinder.llm.replies import links_in
from moviefinder.search.analysis import stem, words
from moviefinder.settings.advanced import AnswerTuning

# A capital that no sentence, line, list item or quotation begins with.
_NAME = re.compile(r"(?<=[\w,;] )[^\W\d_a-z][^\W\d_]{2,}")
_FIGURE = re.compile(r"\d+\.\d+|\d{3,}")
_COUNT = re.compile(r"\d{2,}")
_ALWAYS_KNOWN = "wikipedia wikidata tmdb movielens justwatch english"
_STEM_LETTERS = 5


def invents(text: str, evidence: str) -> bool:
    """Whether the text has a name, a figure or a link that the evidence lacks."""
    known, links = _stems(f"{evidence} {_ALWAYS_KNOWN}"), set(links_in(evidence))
    names = [name for name in _NAME.findall(text) if name[0].isupper()]
    return not (
        links.issuperset(links_in(text))
        and _numbers(_FIGURE, text) <= _numbers(_FIGURE, evidence)
        and known.issuperset(_stems(" ".join(names)))
    )


def miscounts(text: str, evidence: str) -> bool:
    """Whether an answer has a count of its own. In other prose, short figures may be anything."""
    return not _numbers(_COUNT, text) <= _numbers(_COUNT, evidence)


def strays(text: str, evidence: str, tuning: AnswerTuning) -> bool:
    """Whether most of the text is about something other than the evidence."""
    own = _stems(text)
    is_long = len(own) >= tuning.grounded_words
    return is_long and len(own & _stems(evidence)) < tuning.grounded_share * len(own)


def echoes(text: str, label: str, question: str) -> bool:
    """Whether the text says nothing but the film's label and the question."""
    return mentions(text, label) and set(words(text)) <= set(words(f"{label} {question}"))


def overlap(text: str, evidence: str) -> int:
    return len(_stems(text) & _stems(evidence))


def mentions(text: str, title: str) -> bool:
    plain, name = (" ".join(re.findall(r"\w+", fold(each))) for each in (text, title))
    return f" {name} " in f" {plain} "


def _numbers(kind: re.Pattern[str], text: str) -> set[str]:
    return set(kind.findall(text.replace(",", "")))


def _stems(text: str) -> set[str]:
    return {stem(word)[:_STEM_LETTERS] for word in words(text)} - {""}
