"""Plain-text helpers that every layer needs."""

import re
import unicodedata
from collections.abc import Sequence

from moviefinder.errors import InputError

_ESCAPE = re.compile(r"\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_MARKS = re.compile(r"[\u0300-\u036f]")
_PLAIN = str.maketrans(
    {"\u2019": "'", "\u2018": "'", "\u201c": '"', "\u201d": '"', "\u2013": "-", "\u2014": " - "}
    | {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "\u0131": "i"}
)
_SENTENCE_END = re.compile(
    r"([.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Jr|Sr|Lt|vs)\.)(?<!\b(?:Mrs|Sgt|Col|Gen|Rev)\.)"
    r"(?<!\b(?:Capt|Prof)\.)[\"\u201d)]?) +(?=[\"\u201c(]?[A-Z0-9])"
)


def printable(text: str) -> str:
    """The text without terminal escapes, control characters or direction overrides."""
    return _CONTROL.sub("", _ESCAPE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))


def checked_text(text: str, limit: int) -> str:
    """A user's text, cleaned. Raises if it is too long or has no words."""
    if len(text) > limit:
        raise InputError(
            f"That is over the limit of {limit:,} characters. Send the parts that matter most."
        )
    cleaned = printable(text).strip()
    if not any(map(str.isalnum, cleaned)):
        found = "I can't read emoji or symbols alone" if cleaned else "The message is empty"
        raise InputError(f"{found}. Please describe the film in words.")
    return cleaned


def fold(text: str) -> str:
    """Lower case, with no accents and with plain quotes and dashes."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


def sentences(text: str) -> list[str]:
    lines = _SENTENCE_END.sub(lambda end: f"{end[1]}\n", text).split("\n")
    return [sentence for line in lines if (sentence := line.strip())]


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words."""
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def join_words(items: Sequence[str], last: str = "and") -> str:
    """The items as a phrase: "a, b and c"."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
