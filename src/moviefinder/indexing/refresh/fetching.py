"""Fetching one batch of articles and items, and making films of those that changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from moviefinder.catalog.film import Film, enwiki_id
from moviefinder.catalog.genres import genres_of, is_pornographic
from moviefinder.catalog.leads import read_lead
from moviefinder.catalog.readers import title_of_article
from moviefinder.indexing.refresh.listing import FILM_KINDS
from moviefinder.indexing.refresh.store import Page, RefreshStore, Revisions, Wanted
from moviefinder.indexing.refresh.wikitext import read_article
from moviefinder.infra.progress import Progress
from moviefinder.language.text import printable
from moviefinder.metadata.facts import MAX_CAST
from moviefinder.metadata.items import Item, fetch_labels
from moviefinder.metadata.wikimedia_client import Json, WikimediaClient

_INFO = {"prop": "info|pageprops", "ppprop": "wikibase_item"}
_TEXT = {"prop": "revisions", "rvprop": "content", "rvslots": "main"}
_ITEM = "info|labels|aliases|claims|sitelinks"
_MAX_OTHER_TITLES = 10


class Batch(NamedTuple):
    pages: list[Page]
    """Those that are new or changed."""
    former_ids: dict[str, str]
    """The catalogue's films that had no page id, and the ids they now have."""
    skipped: int


class Fetcher:
    def __init__(self, client: WikimediaClient, store: RefreshStore, progress: Progress) -> None:
        self._client, self._store, self._progress = client, store, progress
        self._labels: dict[str, str] = {}

    async def fetch(self, wanted: Sequence[Wanted]) -> Batch:
        located = await self._locate(wanted)
        changed = await self._changed({info["pageid"]: info for info in located.values()})
        texts = (await self._client.pages(_TEXT, ids=changed)).by_id
        entities = await self._client.entities(_ITEM, filter(None, map(_item_id, changed.values())))
        items = {n: Item(entities.get(_item_id(info), {})) for n, info in changed.items()}
        self._labels |= await fetch_labels(self._client, items.values(), self._labels)
        by_page_id = {one.page_id for one in wanted}
        pages = []
        for page_id, item in items.items():
            try:
                pages.append(
                    self._page(changed[page_id] | texts[page_id], item, page_id in by_page_id)
                )
            except Exception as error:  # Or one odd page would stop every run at this batch.
                title = changed[page_id]["title"]
                self._progress.warn(f"Skipped {title}, which cannot be read ({error!r}).")
        return Batch(pages, self._former_ids(located, pages), len(changed) - len(pages))

    def _former_ids(self, located: dict[Wanted, Json], pages: list[Page]) -> dict[str, str]:
        years = self._store.years(info["pageid"] for info in located.values())
        years |= {page.page_id: page.film.year for page in pages if page.film}
        return {
            one.film_id: enwiki_id(info["pageid"])
            for one, info in located.items()
            if one.film_id and _is_same_year(one.year, years.get(info["pageid"]))
        }

    async def _locate(self, wanted: Sequence[Wanted]) -> dict[Wanted, Json]:
        ids = [one.page_id for one in wanted if one.page_id]
        titles = [one.article for one in wanted if one.article]
        found = await self._client.pages(_INFO, ids, titles)
        located = {}
        for one in wanted:
            info = found.by_id.get(one.page_id or 0) or found.by_title.get(one.article or "")
            if info and one.item_id and info["title"] == one.article:
                # Wikipedia can lag behind Wikidata in knowing a new article's item.
                info.setdefault("pageprops", {"wikibase_item": one.item_id})
            # A film's article may have been merged into its series' or its director's.
            if info and "redirect" not in info and one.item_id in (None, _item_id(info)):
                located[one] = info
        return located

    async def _changed(self, infos: dict[int, Json]) -> dict[int, Json]:
        stored = self._store.revisions(infos)
        unedited = [n for n, seen in stored.items() if seen.page == _revision(infos[n])]
        item_ids = {n: _item_id(infos[n]) for n in unedited}
        items = await self._client.entities("info", filter(None, item_ids.values()))
        same = {n for n in unedited if stored[n].item == _revision(items.get(item_ids[n], {}))}
        return {page_id: info for page_id, info in infos.items() if page_id not in same}

    def _page(self, page: Json, item: Item, is_in_catalog: bool) -> Page:
        revision = page["revisions"][0]
        slot = revision.get("slots", {}).get("main", revision)
        article = read_article(slot["content"] if "content" in slot else slot["*"])
        revisions = Revisions(_revision(page), _revision(item.entity))
        is_film = is_in_catalog or article.has_film_infobox or set(FILM_KINDS) & set(item.kinds)
        if not is_film or not (article.plot or article.lead):
            return Page(page["pageid"], revisions, None)
        named, lead = item.labelled(self._labels), read_lead(article.lead)
        kinds = [*named["tags"], lead.kind]
        lead_year = re.match(r"(?:18|19|20)\d\d\b", lead.kind)
        film = Film(
            film_id=enwiki_id(page["pageid"]),
            title=title_of_article(printable(page["title"])),
            year=int(lead_year[0]) if lead_year else item.year,
            plot=article.plot,
            lead=article.lead,
            plot_source="wikipedia" if article.plot else "none",
            directors=tuple(named["directors"]) or article.directors or lead.directors,
            cast=tuple(dict.fromkeys([*(article.cast or lead.cast), *named["cast"]]))[:MAX_CAST],
            genres=genres_of(kinds),
            countries=tuple(named["countries"]) or lead.countries,
            languages=tuple(named["languages"]),
            other_titles=tuple(item.names[:_MAX_OTHER_TITLES]),
            tags=tuple(named["tags"]),
            series=next(iter(named["series"]), None),
            runtime=item.runtime,
            imdb_id=next(iter(item.imdb_ids), None),
            tmdb_id=item.tmdb_id,
            rating_count=_fame(item.sitelinks),
            article=printable(page["title"]),
            adult=is_pornographic(kinds),
        )
        return Page(page["pageid"], revisions, film)


def _fame(sitelinks: int) -> int:
    """A rule of thumb that puts Wikipedia's editions on the scale of MovieLens's rating counts."""
    return sitelinks**3 // 20


def _is_same_year(first: int | None, second: int | None) -> bool:
    return first is not None and second is not None and abs(first - second) <= 1


def _item_id(info: Json) -> str:
    return str(info.get("pageprops", {}).get("wikibase_item", ""))


def _revision(page_or_item: Json) -> int:
    return int(page_or_item.get("lastrevid", 0))
