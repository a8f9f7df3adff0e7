"""What a Wikidata item says of a film."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from moviefinder.catalog.origins import COUNTRY_ITEMS, LANGUAGE_ITEMS, standard_name
from moviefinder.language.text import printable
from moviefinder.metadata.facts import MAX_CAST
from moviefinder.metadata.wikimedia_client import Json, WikimediaClient

_KIND, _GENRE, _SERIES = "P31", "P136", "P179"
_DIRECTOR, _CAST, _VOICE = "P57", "P161", "P725"
_COUNTRY, _LANGUAGE, _TITLE = "P495", "P364", "P1476"
_DATE, _DURATION, _IMDB, _TMDB = "P577", "P2047", "P345", "P4947"
_MINUTES_IN = {"Q7727": 1, "Q25235": 60, "Q11574": 1 / 60}
_YEAR_PRECISION, _DAY_PRECISION = 9, 11
_KNOWN_LABELS = COUNTRY_ITEMS | LANGUAGE_ITEMS


@dataclass(frozen=True, slots=True)
class Item:
    """A film's item. People, genres and the like are item ids, whose labels are fetched apart."""

    entity: Json

    @property
    def names(self) -> list[str]:
        """The label, the original title and the aliases."""
        aliases = self.entity.get("aliases") or {}
        names = [
            _label(self.entity),
            *(title["text"] for title in self._values(_TITLE)),
            *(alias["value"] for language in ("en", "mul") for alias in aliases.get(language, ())),
        ]
        return [printable(name) for name in dict.fromkeys(names) if name]

    @property
    def kinds(self) -> list[str]:
        """The items that this one is an instance of."""
        return self._items(_KIND)

    @property
    def year(self) -> int | None:
        return min((int(date[:4]) for date in self._dates(_YEAR_PRECISION)), default=None)

    @property
    def release_date(self) -> str | None:
        """The first release, if its day is known."""
        first = min(self._dates(_DAY_PRECISION), default=None)
        return first if first and int(first[:4]) == self.year else None

    @property
    def runtime(self) -> int | None:
        for duration in self._values(_DURATION):
            scale = _MINUTES_IN.get(duration["unit"].rpartition("/")[2], 0)
            if 0 < (minutes := round(float(duration["amount"]) * scale)) < 1000:
                return minutes
        return None

    @property
    def imdb_ids(self) -> list[str]:
        return [value for value in self._values(_IMDB) if re.fullmatch(r"tt[0-9]{7,10}", value)]

    @property
    def tmdb_id(self) -> int | None:
        ids = (value for value in self._values(_TMDB) if re.fullmatch(r"[1-9][0-9]{0,9}", value))
        return next(map(int, ids), None)

    @property
    def sitelinks(self) -> int:
        """How many wikis have a page on the film."""
        return len(self.entity.get("sitelinks") or ())

    @property
    def links(self) -> dict[str, list[str]]:
        """The linked items, under the name of the film's field that their labels fill."""
        return {
            "directors": self._items(_DIRECTOR),
            "cast": (self._items(_CAST) or self._items(_VOICE))[:MAX_CAST],
            "tags": [*self._items(_GENRE), *self.kinds],
            "countries": self._items(_COUNTRY),
            "languages": self._items(_LANGUAGE),
            "series": self._items(_SERIES)[:1],
        }

    def labelled(self, labels: Mapping[str, str]) -> dict[str, list[str]]:
        """`links` with labels in place of ids, spelt as the catalogue spells them."""
        found = {
            field: [name for item in items if (name := _KNOWN_LABELS.get(item, labels.get(item)))]
            for field, items in self.links.items()
        }
        for field in ("countries", "languages"):
            found[field] = [standard_name(name) for name in found[field]]
        tags = (tag.lower().removesuffix(" film") for tag in found["tags"])
        found["tags"] = [tag for tag in tags if tag not in ("film", "feature")]
        return {field: list(dict.fromkeys(names)) for field, names in found.items()}

    def _values(self, claim: str) -> list[Any]:
        """Preferred values first, without deprecated or unknown ones."""
        statements = (self.entity.get("claims") or {}).get(claim, ())
        return [
            statement["mainsnak"]["datavalue"]["value"]
            for statement in sorted(statements, key=lambda one: one.get("rank") != "preferred")
            if statement.get("rank") != "deprecated" and "datavalue" in statement["mainsnak"]
        ]

    def _items(self, claim: str) -> list[str]:
        return [value["id"] for value in self._values(claim)]

    def _dates(self, precision: int) -> list[str]:
        return [
            found[1]
            for date in self._values(_DATE)
            if date["precision"] >= precision
            and (found := re.match(r"\+((?:1[89]|2\d)\d\d-\d\d-\d\d)T", date["time"]))
        ]


async def fetch_labels(
    client: WikimediaClient, items: Iterable[Item], known: Mapping[str, str]
) -> dict[str, str]:
    """The labels that the items need and `known` lacks. One that does not exist is empty."""
    linked = (link for item in items for links in item.links.values() for link in links)
    wanted = [link for link in linked if link not in known and link not in _KNOWN_LABELS]
    entities = await client.entities("labels", wanted)
    return {link: _label(entities.get(link, {})) for link in wanted}


def _label(entity: Json) -> str:
    labels = entity.get("labels") or {}
    return printable((labels.get("en") or labels.get("mul") or {}).get("value", ""))
