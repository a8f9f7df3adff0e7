"""Tell people's names from the scraps of text that the sources list among them."""

import re
from collections.abc import Iterable

from moviefinder.language.text import fold

_BEFORE = re.compile(
    r"(?i)^(?:and |with |(?:[\w ]* )?(?:voices?|footage) of\b|\w+ed by\b|music by)"
)
_AFTER = re.compile(
    r" (?:The|It|Its|This|In|He|She|Set|Based|Starring)(?: .*)?$| *(?::.*|\([^)]*\)?)$"
)
_PROSE = re.compile(r"^[a-z]+[ -][a-z]+$|^The [a-z]| (?:of|by|the|and|in|language)$|^Academy Award")
_SUFFIXES = frozenset(("jr", "sr"))


def people(names: Iterable[str]) -> tuple[str, ...]:
    """Each person once, however their name is spelt."""
    found: dict[tuple[str, ...], str] = {}
    for name in names:
        name = _BEFORE.sub("", name).strip(" :,")
        # A lead's next sentence can stick to a name, but "Cedric The Entertainer" is whole.
        if (cut := _AFTER.search(name)) and (" " in name[: cut.start()] or "(" in cut[0]):
            name = name[: cut.start()]
        if name and not _PROSE.search(name):
            found.setdefault(tuple(sorted(_words(name))), name)
    return tuple(found.values())


def are_alike(name: str, other: str) -> bool:
    return any(len(word) > 2 for word in {*_words(name)} & {*_words(other)} - _SUFFIXES)


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name))
