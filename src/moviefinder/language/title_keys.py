"""One key for all the ways of spelling a title.

The index stores hashes of these keys, so a change here calls for a new index format.
"""

import re

from moviefinder.language.text import fold

_WORDS = re.compile(r"[^\W_]+")
_LAST_ARTICLE = re.compile(r"(.+), ?(the|an?)$")
_FIRST_ARTICLE = re.compile(r"\W*(?:the\W|an?\s)\W*(?=\w)")
_PARTS = frozenset("part pt volume vol chapter episode".split())
_SPELLINGS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "- ii iii iv v vi vii viii ix x xi xii xiii xiv xv",
)
_ORDINALS = (
    "first:1st second:2nd third:3rd fourth:4th fifth:5th sixth:6th seventh:7th eighth:8th "
    "ninth:9th tenth:10th eleventh:11th twelfth:12th thirteenth:13th twentieth:20th"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMERALS = (
    {word: str(n) for words in _SPELLINGS for n, word in enumerate(words.split(), 1)}
    | {word: f"{n}0" for n, word in enumerate(_TENS, 2)}
    | dict(pair.split(":") for pair in _ORDINALS.split())
)
_SPECIAL = frozenset(_NUMERALS) | _PARTS


def title_key(title: str) -> str:
    """The title without case, accents, punctuation, spacing, an article or numeral style."""
    return "".join(title_words(title)) or "".join(title.split())


def title_words(title: str) -> list[str]:
    """The words that make up the key."""
    text = fold(title).strip().replace("&", " and ").replace("'", "")
    if "," in text and (moved := _LAST_ARTICLE.match(text)):
        text = f"{moved[2]} {moved[1]}"
    if article := _FIRST_ARTICLE.match(text):
        text = text[article.end() :]
    words = _WORDS.findall(text)
    return words if _SPECIAL.isdisjoint(words) else _with_digits(words)


def spelling(title: str) -> str:
    """The letters and digits as written, which tell "The Heat" from "Heat" and "Ten" from "10"."""
    text = fold(title).strip().replace("&", "and")
    return "".join(_WORDS.findall(_LAST_ARTICLE.sub(r"\2 \1", text)))


def _with_digits(words: list[str]) -> list[str]:
    plain: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        # A letter that opens a title is no numeral: "X-Men", "V for Vendetta".
        digits = _NUMERALS.get(word, word) if before or len(word) > 1 else word
        if before in _PARTS and len(plain) > 1 and (digits.isdecimal() or word == "i"):
            plain[-1] = "1" if word == "i" else digits
        elif before in _TENS and len(digits) == 1 and len(word) > 2:
            plain[-1] = plain[-1][0] + digits
        else:
            plain.append(digits)
    return plain
