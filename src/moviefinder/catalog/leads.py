"""Facts read from the opening paragraph of a Wikipedia article."""

import re
from dataclasses import dataclass
from functools import lru_cache

from moviefinder.catalog.names import people
from moviefinder.catalog.origins import ORIGINS

_WORD = r"(?:[A-Z]\.|(?:Jr|Sr|St)\.|[A-ZÀ-ÞŠŽ][\w'\u2019-]*)"
_NAME = (
    rf"{_WORD}(?: ?(?:(?:de|del|della|di|da|du|van|von|der|den|la|le) )*(?<=[ .]){_WORD}){{0,4}}"
)
_NAMES = rf"{_NAME}(?:(?:, and |, | and ){_NAME})*"
_ROLE = (
    r"(?:(?:the )?(?:[\w-]+ ){0,4}?(?:film ?maker|director)s? "
    r"|(?:the )?(?:[a-z-]+ |[A-Z][a-z]+(?:an|ish|ese|ch) (?=[a-z])){0,3}?)"
)
_DIRECTED = re.compile(
    rf"(?:[Dd]irected(?:,? (?:and )?(?:co-)?(?:written|produced|edited|shot))*"
    rf"(?: for \w+)? by|from (?:writer-)?director|directorial debut of) {_ROLE}({_NAMES})"
)
_STARRING = re.compile(rf"\b(?:[Ss]tarring|stars|voices of) ({_NAMES})")
_KIND = re.compile(r"\b(?:is|was) an? (.{0,140}?)\b(?:film|movie|directed|starring|written)\b")
_SERIES = re.compile(
    r"^.{0,120}?\b(?:is|was) an? (?:(?!film|movie)[^.]){0,60}?\b(?:television series|sitcom|"
    r"novel|album|video game|band|actor|actress|singer|surname)\b(?! film)"
)


@dataclass(frozen=True, slots=True)
class LeadFacts:
    directors: tuple[str, ...]
    cast: tuple[str, ...]
    countries: tuple[str, ...]
    kind: str
    """The words before "film", such as "1979 American science fantasy horror"."""
    is_film: bool
    year: int | None


@lru_cache(maxsize=50_000)  # Joining asks for each lead several times.
def read_lead(lead: str) -> LeadFacts:
    kind = found[1] if (found := _KIND.search(lead)) else ""
    return LeadFacts(
        directors=_names(_DIRECTED, lead)[:3],
        cast=_names(_STARRING, lead),
        countries=tuple(origin.country for origin in ORIGINS if origin.adjective in kind),
        kind=kind,
        is_film=not _SERIES.match(lead),
        year=int(dated[0]) if (dated := re.match(r"(?:18|19|20)\d\d\b", kind)) else None,
    )


def _names(pattern: re.Pattern[str], lead: str) -> tuple[str, ...]:
    found = pattern.search(lead)
    if not found:
        return ()
    names = re.split(r", and |, | and ", re.sub(r", (?=[JS]r\.)", " ", found[1]))
    # A lone word is the start of the next clause more often than a mononym.
    return tuple(name for name in people(names) if " " in name)
