"""Find which records of the sources are about the same film."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median_low
from typing import Any

from moviefinder.catalog import readers
from moviefinder.catalog.film import Film, page_id_of
from moviefinder.catalog.leads import read_lead
from moviefinder.catalog.readers import Record
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.language.title_keys import title_key

_SLACK = 2  # Years, as between a festival and a release.
_DATED = re.compile(r"\((\d{4})\b[^()]*\)$")
_KEYS = ("page_id", "article", "imdb_id", "tmdb_id", "movielens_id")


@dataclass(eq=False, slots=True)
class Draft:
    """The records found so far for one film, the most trusted first."""

    records: list[Record] = field(default_factory=list)
    starter: Film | None = None

    def first(self, name: str) -> Any:
        return next((value for record in self.records if (value := getattr(record, name))), None)

    def union(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(v for record in self.records for v in getattr(record, name)))

    def of(self, source: str) -> Record:
        return next((record for record in self.records if record.source == source), Record(""))

    @property
    def year(self) -> int | None:
        """The middle one of those that the sources give, unless the first is about that."""
        if len(self.records) == 1 and not self.records[0].lead:
            return self.records[0].year
        years = [year for record in self.records for year in _years(record)]
        first, middle = self.first("year"), median_low(years) if years else None
        return first if first and middle and abs(first - middle) < _SLACK else middle


class _Drafts:
    """The drafts, findable by every key that a source joins on."""

    def __init__(self) -> None:
        self.all: list[Draft] = []
        self._by_key: dict[tuple[str, object], Draft] = {}
        self._by_title: dict[str, list[Draft]] = defaultdict(list)

    def add(self, record: Record, draft: Draft | None = None) -> Draft:
        if draft is None:
            self.all.append(draft := Draft())
            self._by_title[title_key(record.title)].append(draft)
        draft.records.append(record)
        for name in _KEYS:
            if value := getattr(record, name):
                self._by_key.setdefault((name, value), draft)
        return draft

    def absorb(self, bare_page: Draft, draft: Draft) -> None:
        """Give a page's ids to the film it turned out to be, so that look-ups find that film."""
        record = bare_page.records[0]
        self.add(record, draft)
        for key in (("page_id", record.page_id), ("imdb_id", record.imdb_id)):
            if self._by_key.get(key) is bare_page:
                self._by_key[key] = draft

    def by(self, name: str, value: object) -> Draft | None:
        return self._by_key.get((name, value))

    def by_title(self, record: Record, lacking: str | None = None) -> Draft | None:
        """The one film of this title and year, or failing that of a year beside it."""
        if not record.year:
            return None
        namesakes = self._by_title.get(title_key(record.title), ())
        free = [draft for draft in namesakes if not (lacking and draft.first(lacking))]
        for slack in (0, 1):
            if near := [d for d in free if abs((d.first("year") or 0) - record.year) <= slack]:
                return near[0] if len(near) == 1 and not _contradicts(near[0], record) else None
        return None


def join(
    sources: Mapping[str, Sequence[Path]], starter: Iterable[Film], progress: Progress = SILENT
) -> list[Draft]:
    drafts = _Drafts()
    for number, (source, (read, add)) in enumerate(_STEPS.items()):
        progress.update("Merging", number, len(_STEPS) + 1)
        add(drafts, (record._replace(source=source) for record in read(sources.get(source, ()))))
    for film in starter:
        record = Record(film.title, film.year, page_id_of(film.film_id), imdb_id=film.imdb_id)
        draft = drafts.by("page_id", record.page_id) or drafts.by("imdb_id", record.imdb_id)
        drafts.add(record, draft or drafts.by_title(record._replace(imdb_id=None))).starter = film
    progress.update("Merging", len(_STEPS) + 1, len(_STEPS) + 1)
    return drafts.all


def _add_plots(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        if not drafts.by("page_id", record.page_id):
            drafts.add(record)


def _add_cmu(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        drafts.add(record, drafts.by("page_id", record.page_id))


def _add_us_films(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        draft, lead = drafts.by("article", record.article), read_lead(record.lead)
        if not draft and not (record.lead and lead.is_film):
            continue
        if draft and not _fits(draft, record):  # The list links to a namesake's article.
            record = record._replace(year=None, cast=(), tags=())
        if _are_apart(lead.year, draft.year if draft else None):
            record = record._replace(lead="", thumbnail=None)
        # An article that was renamed, or that only `cmu` knows, is found by title and year.
        drafts.add(record, draft or drafts.by_title(record, lacking="lead"))


def _add_wikidata(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        draft = drafts.by("article", record.article)
        if draft and not _fits(draft, record) and not _DATED.search(record.article or ""):
            draft = None  # The bare title has since passed to a remake.
        if not draft and (twin := drafts.by("imdb_id", record.imdb_id)) and _fits(twin, record):
            draft = twin
        if draft := draft or drafts.by_title(record, lacking="directors"):
            drafts.add(record, draft)


def _add_imdb_ids(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        draft = drafts.by("page_id", record.page_id)
        if draft is None and (twin := drafts.by("imdb_id", record.imdb_id)):
            if not twin.first("page_id"):
                drafts.add(record._replace(imdb_id=None), twin)
        else:  # A page that no other source has stays only if MovieLens then names it.
            drafts.add(record, draft)


def _add_movielens(drafts: _Drafts, records: Iterable[Record]) -> None:
    unmatched = []
    for record in records:
        found = (drafts.by("imdb_id", record.imdb_id), drafts.by("tmdb_id", record.tmdb_id))
        # Some ids in the sources point at a namesake or a remake.
        fitting = [d for d in found if d and _fits(d, record) and not d.first("movielens_id")]
        draft = max(fitting, key=lambda draft: bool(draft.first("title")), default=None)
        if draft and draft.first("title"):
            drafts.add(record, draft)
        else:
            unmatched.append((record, draft))
    for record, bare_page in unmatched:
        draft = drafts.by_title(record, lacking="movielens_id")
        if draft and bare_page and not draft.first("page_id"):
            drafts.absorb(bare_page, draft)
        if draft := draft or bare_page:
            drafts.add(record, draft)


def _add_credits(drafts: _Drafts, records: Iterable[Record]) -> None:
    for record in records:
        if draft := drafts.by("movielens_id", record.movielens_id):
            drafts.add(record, draft)


def _years(record: Record) -> list[int]:
    """The source's own, and that which the article's title or lead states."""
    stated = _DATED.search(record.article or "")
    year = int(stated[1]) if stated else read_lead(record.lead).year if record.lead else None
    return [*filter(None, [record.year, year])]


def _fits(draft: Draft, record: Record) -> bool:
    """An id and a title that agree outweigh the years, as a film can lie on the shelf."""
    if not _are_apart(draft.first("year"), record.year, 1):
        return True
    ids = {each for known in draft.records for each in (known.imdb_id, known.tmdb_id) if each}
    has_id = not ids.isdisjoint((record.imdb_id, record.tmdb_id))
    is_certain = has_id and title_key(record.title) == title_key(draft.first("title") or "")
    return not _are_apart(draft.year, record.year, _SLACK * (1 + is_certain))


def _are_apart(one: int | None, other: int | None, slack: int = _SLACK) -> bool:
    return bool(one and other and abs(one - other) > slack)


def _contradicts(draft: Draft, record: Record) -> bool:
    """Whether a record of the same title and about the same year is yet another film's."""
    known = {each.imdb_id for each in draft.records} - {None}
    if known and record.imdb_id not in (*known, None):
        return True
    if draft.first("tmdb_id") and record.tmdb_id not in (draft.first("tmdb_id"), None):
        return draft.year != record.year
    if not (record.lead and draft.first("article")):
        return False
    # Two articles are of one film only if it was renamed.
    stated = read_lead(record.lead)
    countries = {*draft.union("countries")}
    is_elsewhere = bool(countries and stated.countries and countries.isdisjoint(stated.countries))
    return is_elsewhere or draft.year not in _years(record)


_STEPS = {
    "plots": (readers.read_plots, _add_plots),
    "cmu": (readers.read_cmu, _add_cmu),
    "us-films": (readers.read_us_films, _add_us_films),
    "wikidata": (readers.read_wikidata, _add_wikidata),
    "imdb-ids": (readers.read_imdb_ids, _add_imdb_ids),
    "movielens": (readers.read_movielens, _add_movielens),
    "credits": (readers.read_credits, _add_credits),
}
