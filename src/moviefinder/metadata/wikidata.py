"""Live facts from Wikidata, for all of a turn's films at once."""

from collections.abc import Sequence
from typing import Any

from moviefinder.catalog.film import Film, page_id_of
from moviefinder.catalog.genres import genres_of
from moviefinder.metadata.facts import MAX_CAST, WIKIDATA_CREDIT
from moviefinder.metadata.items import Item, fetch_labels
from moviefinder.metadata.wikimedia_client import WikimediaClient

_ITEM_OF_PAGE = {"prop": "pageprops", "ppprop": "wikibase_item"}


async def look_up(client: WikimediaClient, films: Sequence[Film]) -> list[dict[str, Any]]:
    """For each film, JSON for the cache: its `facts`, or nothing for an unknown film."""
    items = await _by_article(client, films)
    items |= await _by_page_id(client, [film for film in films if film.film_id not in items])
    labels = await fetch_labels(client, items.values(), {})
    return [
        {"facts": _facts(film, item, labels)} if (item := items.get(film.film_id)) else {}
        for film in films
    ]


async def _by_article(client: WikimediaClient, films: Sequence[Film]) -> dict[str, Item]:
    entities = await client.entities_of_articles("claims", (film.article or "" for film in films))
    found = ((film, Item(entities[film.article])) for film in films if film.article in entities)
    return {film.film_id: item for film, item in found if _could_be(film, item)}


async def _by_page_id(client: WikimediaClient, films: Sequence[Film]) -> dict[str, Item]:
    """A page id outlives a renaming, but only Wikipedia can turn it into an item."""
    film_ids = {page: film.film_id for film in films if (page := page_id_of(film.film_id))}
    pages = await client.pages(_ITEM_OF_PAGE, ids=film_ids)
    owners = {
        item_id: film_ids[page_id]
        for page_id, page in pages.by_id.items()
        if (item_id := page.get("pageprops", {}).get("wikibase_item"))
    }
    entities = await client.entities("claims", owners)
    return {owners[item_id]: Item(entity) for item_id, entity in entities.items()}


def _could_be(film: Film, item: Item) -> bool:
    """An article's title can pass to a remake or to a disambiguation page."""
    if film.imdb_id and item.imdb_ids:
        return film.imdb_id in item.imdb_ids
    return item.year is not None and abs(item.year - (film.year or item.year)) <= 1


def _facts(film: Film, item: Item, labels: dict[str, str]) -> dict[str, Any]:
    named = item.labelled(labels)
    return {
        "directors": named["directors"],
        # Wikidata's cast has no billing order, so it follows the catalogue's.
        "cast": list(dict.fromkeys([*film.cast, *named["cast"]]))[:MAX_CAST],
        "genres": list(genres_of([*film.genres, *named["tags"]])),
        "countries": named["countries"],
        "languages": named["languages"],
        "runtime": item.runtime,
        "release_date": item.release_date,
        "credits": [WIKIDATA_CREDIT],
    }
