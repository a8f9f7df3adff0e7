"""Group films into series, by what their leads and Wikidata say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from moviefinder.catalog.film import Film
from moviefinder.language.title_keys import title_key

_TITLE = r"[A-Z0-9][^,.;()]{0,50}?"
_MEMBER = re.compile(
    rf"(?:instal+ment|entry|film|chapter) (?:in|of) (?:[\w ]+'s (?=\w+\W\w))?(?:the )?({_TITLE})"
    r" (?:film )?(?:series|franchise|trilogy|saga)\b"
)
_AROUND = re.compile(r"^\d{4}\W\d+ (?=[A-Z])|(?: [a-z-]+)+$")
_FOLLOWS = re.compile(
    r"\b(?:a|A|the|The) (?:[\w-]+ )?(?:sequel|prequel) to (?:the |[\w ]+'s )?"
    r"(?:\d{4}(?:'s)? )?(?:(?:[a-z-]+ ){0,3}film,? )?([A-Z0-9].{0,70})"
)
_BILLED = 5


def find_series(films: Sequence[Film], items: Mapping[str, str]) -> dict[str, str]:
    """The name of each film's series, by film id. `items` has Wikidata's, which lack names."""
    stating = ((film, _MEMBER.search(film.lead)) for film in films)
    named = {film.film_id: _AROUND.sub("", found[1]) for film, found in stating if found}
    groups: dict[str, list[Film]] = {}
    for pair in _pairs(films, items, named):
        one, other = (groups.setdefault(film.film_id, [film]) for film in pair)
        if one is not other:
            one += other
            groups |= {film.film_id: one for film in other}
    for group in {id(each): each for each in groups.values()}.values():
        stated = Counter(named[film.film_id] for film in group if film.film_id in named)
        first = min(group, key=lambda film: (film.year or 9999, film.title))
        name = max(stated, key=stated.__getitem__, default=first.title)
        named |= {film.film_id: name for film in group if film.film_id not in named}
    return named


def _pairs(
    films: Sequence[Film], items: Mapping[str, str], named: Mapping[str, str]
) -> Iterator[tuple[Film, Film]]:
    by_title, by_item = defaultdict(list), defaultdict(list)
    for film in films:
        by_title[title_key(film.title)].append(film)
        if item := items.get(film.film_id):
            by_item[item].append(film)
    for film in films:
        if (found := _FOLLOWS.search(film.lead)) and (other := _opening(found[1], film, by_title)):
            yield film, other
        # The first film's lead seldom names the series that took its title.
        namesakes = by_title.get(title_key(named.get(film.film_id, "")), ())
        yield from ((film, other) for other in namesakes if _share_people(film, other))
    # Wikidata also counts a studio's whole output as a series.
    for members in by_item.values():
        pairs = [pair for pair in combinations(members, 2) if _share_people(*pair, least=2)]
        yield from (pair for pair in pairs if len(pairs) * 2 >= len(members) or len(members) < 4)


def _opening(text: str, sequel: Film, by_title: Mapping[str, list[Film]]) -> Film | None:
    """The earlier film whose title the text opens with."""
    words = text.split("(")[0].split()
    for size in range(len(words), 0, -1):
        namesakes = by_title.get(title_key(" ".join(words[:size])), ())
        earlier = [film for film in namesakes if (film.year or 9999) <= (sequel.year or 0)]
        if others := [film for film in earlier if film is not sequel]:
            return max(others, key=lambda film: (_share_people(film, sequel), film.year))
    return None


def _share_people(one: Film, other: Film, least: int = 1) -> bool:
    ours, theirs = ({*film.directors[:1], *film.cast[:_BILLED]} for film in (one, other))
    return one is not other and len(ours & theirs) >= least
