"""One key for all the ways of spelling a title."""

import re

from moviefinder.text import fold

_WORDS = re.compile(r"[^\W_]+")
_ARTICLES = ("the", "a", "an")
_NUMERALS = {
    word: str(number)
    for words in ("one two three four five six seven eight nine ten", "- ii iii iv v vi vii viii ix")
    for number, word in enumerate(words.split(), 1)
}


def title_key(title: str) -> str:
    """The title without case, accents, punctuation, spacing, an article or numeral style."""
    text = re.sub(r", (?:the|an?)$", "", fold(title).strip()).replace("&", " and ")
    words = _WORDS.findall(text.replace("'", ""))
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return "".join(_NUMERALS.get(word, word) for word in words)
