"""Join the sources and the starter into one record a film."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from moviefinder.catalog import readers
from moviefinder.catalog.film import Film, enwiki_id, page_id_of
from moviefinder.catalog.genres import genres_of, is_pornographic
from moviefinder.catalog.leads import read_lead
from moviefinder.catalog.readers import Record
from moviefinder.infra.progress import SILENT, Progress
from moviefinder.language.title_keys import title_key

_KNOWN_RATINGS = 30  # A film with no text is kept if this many people rated it.
_MAINSTREAM_RATINGS = 300  # The sources tag some well-known films about pornography as such.
_MAX_CAST = 12
_KIND_TAGS = re.compile(r"silent|black-and-white|short|television|animated|direct-to-video")
COVERED_FIELDS = (
    *("plot", "lead", "year", "directors", "cast", "genres", "countries", "languages"),
    *("runtime", "imdb_id", "tmdb_id", "rating"),
)


@dataclass(eq=False, slots=True)
class _Draft:
    """The records found so far for one film, the most trusted first."""

    records: list[Record] = field(default_factory=list)
    starter: Film | None = None

    def first(self, name: str) -> Any:
        return next((value for record in self.records if (value := getattr(record, name))), None)

    def union(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(v for record in self.records for v in getattr(record, name)))


class _Drafts:
    """The drafts, findable by every key that a source joins on."""

    def __init__(self) -> None:
        self.all: list[_Draft] = []
        self._by_key: dict[tuple[str, object], _Draft] = {}
        self._by_title: dict[str, list[_Draft]] = defaultdict(list)

    def add(self, record: Record, draft: _Draft | None = None) -> _Draft:
        if draft is None:
            self.all.append(draft := _Draft())
            self._by_title[title_key(record.title)].append(draft)
        draft.records.append(record)
        for name in ("page_id", "article", "imdb_id", "tmdb_id"):
            if value := getattr(record, name):
                self._by_key.setdefault((name, value), draft)
        return draft

    def absorb(self, bare_page: _Draft, draft: _Draft) -> None:
        """Give a page's ids to the film it turned out to be, so that look-ups find that film."""
        record = bare_page.records[0]
        self.add(record, draft)
        for key in (("page_id", record.page_id), ("imdb_id", record.imdb_id)):
            if self._by_key.get(key) is bare_page:
                self._by_key[key] = draft

    def by(self, name: str, value: object) -> _Draft | None:
        return self._by_key.get((name, value))

    def by_title(self, record: Record, lacking: str | None = None) -> _Draft | None:
        """The one film of this title and year, or failing that of a year beside it."""
        if not record.year:
            return None
        namesakes = self._by_title.get(title_key(record.title), ())
        free = [draft for draft in namesakes if not (lacking and draft.first(lacking))]
        for slack in (0, 1):
            if near := [d for d in free if abs((d.first("year") or 0) - record.year) <= slack]:
                return near[0] if len(near) == 1 else None
        return None


def merge_sources(
    sources: Mapping[str, Sequence[Path]],
    starter: Iterable[Film],
    asked_about: Collection[str] = (),
    progress: Progress = SILENT,
) -> list[Film]:
    """All films with some text, and those without that many people rate or ask about."""
    drafts = _Drafts()
    steps = (_add_plots, _add_cmu, _add_us_films, _add_wikidata, _add_imdb_ids, _add_movielens)
    for number, step in enumerate(steps):
        progress.update("Merging", number, len(steps) + 1)
        step(drafts, sources)
    for film in starter:
        _add_starter(drafts, film)
    films = list(_finish(drafts.all, asked_about))
    progress.update("Merging", len(steps) + 1, len(steps) + 1)
    return films


def coverage(films: Sequence[Film]) -> dict[str, float]:
    """The share of films that have each field."""
    return {
        name: round(sum(bool(getattr(film, name)) for film in films) / len(films), 3)
        for name in COVERED_FIELDS
    }


def _add_plots(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    for record in readers.read_plots(sources["plots"]):
        if not drafts.by("page_id", record.page_id):
            drafts.add(record)


def _add_cmu(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    for record in readers.read_cmu(sources.get("cmu", ())):
        drafts.add(record, drafts.by("page_id", record.page_id))


def _add_us_films(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    for record in readers.read_us_films(sources.get("us-films", ())):
        draft = drafts.by("article", record.article)
        if not draft and not (record.lead and read_lead(record.lead).is_film):
            continue
        # An article that was renamed, or that only `cmu` knows, is found by title and year.
        drafts.add(record, draft or drafts.by_title(record, lacking="lead"))


def _add_wikidata(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    for record in readers.read_wikidata(sources.get("wikidata", ())):
        draft = drafts.by("article", record.article) or drafts.by("imdb_id", record.imdb_id)
        if draft := draft or drafts.by_title(record, lacking="directors"):
            drafts.add(record, draft)


def _add_imdb_ids(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    for page_id, imdb_id in readers.read_imdb_ids(sources.get("imdb-ids", ())).items():
        draft = drafts.by("page_id", page_id)
        if draft is None and (twin := drafts.by("imdb_id", imdb_id)):
            if not twin.first("page_id"):
                drafts.add(Record("", page_id=page_id), twin)
        elif draft is None or not draft.first("imdb_id"):
            # A page that no other source has stays only if MovieLens then names it.
            drafts.add(Record("", page_id=page_id, imdb_id=imdb_id), draft)


def _add_movielens(drafts: _Drafts, sources: Mapping[str, Sequence[Path]]) -> None:
    unmatched = []
    for record in readers.read_movielens(sources.get("movielens", ())):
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
        if draft and draft.first("imdb_id") not in (None, record.imdb_id):
            draft = None
        if draft and bare_page and not draft.first("page_id"):
            drafts.absorb(bare_page, draft)
        if draft := draft or bare_page:
            drafts.add(record, draft)


def _fits(draft: _Draft, record: Record) -> bool:
    years = [known.year for known in draft.records if known.year]
    return not (years and record.year) or min(abs(year - record.year) for year in years) <= 4


def _add_starter(drafts: _Drafts, film: Film) -> None:
    record = Record(film.title, film.year, page_id_of(film.film_id), imdb_id=film.imdb_id)
    draft = drafts.by("page_id", record.page_id) or drafts.by("imdb_id", record.imdb_id)
    drafts.add(record, draft or drafts.by_title(record)).starter = film


def _finish(drafts: Iterable[_Draft], asked_about: Collection[str]) -> Iterator[Film]:
    taken: set[str] = set()
    for draft in drafts:
        film_id = _film_id(draft)
        has_text = draft.first("plot") or draft.first("lead") or draft.starter
        known = (draft.first("rating_count") or 0) >= _KNOWN_RATINGS or film_id in asked_about
        if draft.first("title") and (has_text or known) and film_id not in taken:
            taken.add(film_id)
            film = _film(draft, film_id)
            yield _with_starter(film, draft.starter) if draft.starter else film


def _film_id(draft: _Draft) -> str:
    if page_id := draft.first("page_id"):
        return enwiki_id(page_id)
    return _article_id(article) if (article := draft.first("article")) else _starter_id(draft)


def _starter_id(draft: _Draft) -> str:
    return draft.starter.film_id if draft.starter else ""


def _article_id(article: str) -> str:
    return f"article:{hashlib.sha256(article.encode()).hexdigest()[:12]}"


def _film(draft: _Draft, film_id: str) -> Film:
    title, lead, plot = draft.first("title"), draft.first("lead") or "", draft.first("plot") or ""
    facts = read_lead(lead)
    labels = [label.lower().removesuffix(" film") for label in draft.union("tags")]
    tags = tuple(dict.fromkeys([*labels, *_KIND_TAGS.findall(facts.kind)]))
    names = [*(record.title for record in draft.records), *draft.union("other_titles")]
    other_titles = {title_key(name): name for name in reversed(names) if name}
    other_titles.pop(title_key(title))
    rated = next((record for record in draft.records if record.movielens_id), Record(""))
    # With fewer sources this film would have had no page id, and gone by its article.
    article_ids = {_article_id(r.article) for r in draft.records if r.lead and r.article}
    return Film(
        film_id=film_id,
        title=title,
        year=draft.first("year"),
        plot=plot,
        lead=lead,
        plot_source="wikipedia" if plot else "none",
        directors=facts.directors or draft.union("directors"),
        cast=tuple(dict.fromkeys([*facts.cast, *draft.union("cast")]))[:_MAX_CAST],
        genres=genres_of([*tags, facts.kind]),
        countries=draft.union("countries") or facts.countries,
        languages=draft.union("languages") or ("English",) * ("United States" in facts.countries),
        other_titles=tuple(reversed(other_titles.values())),
        tags=tags,
        runtime=draft.first("runtime"),
        imdb_id=rated.imdb_id or draft.first("imdb_id"),
        tmdb_id=rated.tmdb_id or draft.first("tmdb_id"),
        movielens_id=rated.movielens_id,
        rating=rated.rating,
        rating_count=rated.rating_count,
        thumbnail=draft.first("thumbnail"),
        article=draft.first("article"),
        adult=is_pornographic([*tags, facts.kind]) and rated.rating_count < _MAINSTREAM_RATINGS,
        former_ids=tuple(sorted(article_ids - {film_id})),
    )


def _with_starter(film: Film, starter: Film) -> Film:
    """The starter's checked credits win, and its synopsis stands in for a cut-short plot."""
    if len(film.plot) < len(starter.plot):
        film = replace(film, plot=starter.plot, plot_source="model-written")
    else:
        film = replace(film, synopsis=starter.plot)
    names = (*starter.other_titles, *film.other_titles, film.title)
    return replace(
        film,
        title=starter.title,
        year=starter.year,
        directors=starter.directors,
        cast=tuple(dict.fromkeys(starter.cast + film.cast))[:_MAX_CAST],
        genres=genres_of(starter.genres + film.genres),
        countries=starter.countries,
        languages=starter.languages,
        runtime=starter.runtime or film.runtime,
        other_titles=tuple(name for name in dict.fromkeys(names) if name != starter.title),
        former_ids=tuple(sorted({*film.former_ids, starter.film_id} - {film.film_id})),
        adult=False,
    )
