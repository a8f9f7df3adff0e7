"""Asking Wikidata's query service for a year's films that have an English article."""

from functools import partial
from urllib.parse import unquote

from moviefinder.errors import ServiceError
from moviefinder.indexing.refresh.store import Wanted
from moviefinder.metadata.wikimedia_client import QueryTimeoutError, WikimediaClient

# Following "subclass of" is too slow, so the common kinds are named: film, then feature, short,
# television, documentary, silent, animated, animated feature, animated short and anime film.
FILM_KINDS = (
    "Q11424 Q24869 Q24862 Q506240 Q93204 Q226730 Q202866 Q29168811 Q17517379 Q20650540".split()
)

# Plain SPARQL 1.1, so that it outlives the service's change of engine.
_QUERY = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX schema: <http://schema.org/>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
SELECT DISTINCT ?film ?article WHERE {{
  VALUES ?kind {{ {kinds} }}
  ?film wdt:P31 ?kind ; wdt:P577 ?date .{hint}
  FILTER(?date >= "{start}"^^xsd:dateTime && ?date < "{end}"^^xsd:dateTime)
  ?article schema:about ?film ; schema:isPartOf <https://en.wikipedia.org/> .
}}"""
# It lets Blazegraph use its index of dates. To another engine it is a pattern that matches nothing.
_RANGE_HINT = (
    " <http://www.bigdata.com/queryHints#Prior>"
    " <http://www.bigdata.com/queryHints#rangeSafe> true ."
)


async def list_year(client: WikimediaClient, year: int) -> list[Wanted]:
    return await _list_months(client, year, 0, 12)


async def _list_months(client: WikimediaClient, year: int, first: int, end: int) -> list[Wanted]:
    kinds = " ".join(f"wd:{kind}" for kind in FILM_KINDS)
    query = partial(
        _QUERY.format, kinds=kinds, start=_instant(year, first), end=_instant(year, end)
    )
    try:
        rows = await client.sparql(query(hint=_RANGE_HINT)) if client.takes_hints else []
        rows = rows or await client.sparql(query(hint=""))
    except QueryTimeoutError as error:
        if end - first == 1:
            raise ServiceError(f"{error} Try later, or set wikimedia.sparql_url.") from None
        middle = (first + end) // 2
        earlier = await _list_months(client, year, first, middle)
        return earlier + await _list_months(client, year, middle, end)
    return [
        Wanted(
            article=unquote(row["article"].partition("/wiki/")[2]).replace("_", " "),
            item_id=row["film"].rpartition("/")[2],
        )
        for row in rows
    ]


def _instant(year: int, month: int) -> str:
    return f"{year + month // 12}-{month % 12 + 1:02}-01T00:00:00Z"
