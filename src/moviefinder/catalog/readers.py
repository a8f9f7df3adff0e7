"""Readers for the formats of the downloadable sources."""

import csv
import gzip
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from moviefinder.catalog.origins import COUNTRY_ITEMS, LANGUAGE_ITEMS, standard_name

_IMDB_ID = re.compile(r"tt\d{7,9}")
_TRAILING_ARTICLE = re.compile(r"(.+), (The|An?|L[aeo]s?|L'|Il|El|Der|Die|Das|Une?|Den|Det)$")


class Record(NamedTuple):
    """What one source says of one film."""

    title: str
    year: int | None = None
    page_id: int | None = None
    article: str | None = None
    plot: str = ""
    lead: str = ""
    directors: Sequence[str] = ()
    cast: Sequence[str] = ()
    tags: Sequence[str] = ()
    countries: Sequence[str] = ()
    languages: Sequence[str] = ()
    other_titles: Sequence[str] = ()
    runtime: int | None = None
    imdb_id: str | None = None
    tmdb_id: int | None = None
    movielens_id: int | None = None
    rating: float | None = None
    rating_count: int = 0
    thumbnail: str | None = None
    series: str | None = None
    """A Wikidata item."""
    source: str = ""


def title_of_article(article: str) -> str:
    """The title without a suffix such as "(1996 film)"."""
    suffix = r" \([^()]*(?:film|movie|serial|series|special|documentary|cartoon|\d{4})[^()]*\)$"
    return re.sub(suffix, "", article)


def read_plots(paths: Sequence[Path]) -> Iterator[Record]:
    """In order of year, so that a repeated plot comes first under its earliest."""
    for path in sorted(paths):
        for page_id, row in json.loads(path.read_bytes()).items():
            yield Record(
                title=title_of_article(row["title"]),
                year=int(path.stem),
                page_id=int(page_id),
                article=row["title"],
                plot=(row.get("plot") or "").strip(),
                imdb_id=_imdb_id(row.get("imdb_id")),
                tmdb_id=_whole(row.get("tmdb_id")),
            )


def read_us_films(paths: Sequence[Path]) -> Iterator[Record]:
    for path in paths:
        for row in json.loads(path.read_bytes()):
            if row.get("href") and row.get("title"):
                yield Record(
                    title=row["title"],
                    year=_whole(row.get("year")),
                    article=unquote(row["href"]).replace("_", " "),
                    lead=(row.get("extract") or "").strip(),
                    cast=[name for name in row.get("cast") or () if re.match(r"\w.* \w", name)],
                    tags=row.get("genres") or (),
                    thumbnail=row.get("thumbnail"),
                )


def read_cmu(paths: Sequence[Path]) -> Iterator[Record]:
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                page_id, _, title, date, _, runtime, *maps = line.rstrip("\n").split("\t")
                languages, countries, genres = (list(json.loads(cell).values()) for cell in maps)
                yield Record(
                    title=title,
                    year=_whole(date[:4]),
                    page_id=int(page_id),
                    tags=genres,
                    countries=[standard_name(name) for name in countries],
                    languages=[standard_name(name) for name in languages],
                    runtime=_whole(runtime),
                )


def read_wikidata(paths: Sequence[Path]) -> Iterator[Record]:
    if not paths:
        return
    files = {path.name: path for path in paths}
    genres = {row["wikidata_id"]: row.get("genre_label") for row in _lines(files["genres.json.gz"])}
    people = {
        row["wikidataID"].rsplit("/", 1)[-1]: row["nameSurname"]
        for row in _table(files["wikidata_people_country.csv.gz"])
    }
    for row in _lines(files["wikidata-movies.json.gz"]):
        yield Record(
            title=row.get("label") or "",
            year=_whole(str(row.get("publication_date"))[:4]),
            article=row.get("enwiki_title"),
            directors=_labels(row.get("director"), people),
            cast=_labels(row.get("cast_member"), people),
            tags=_labels(row.get("genre"), genres),
            countries=_labels(row.get("country_of_origin"), COUNTRY_ITEMS),
            languages=_labels(row.get("original_language"), LANGUAGE_ITEMS),
            imdb_id=_imdb_id(row.get("imdb_id")),
            series=row["series"] if isinstance(row.get("series"), str) else None,
        )


def read_imdb_ids(paths: Sequence[Path]) -> Iterator[Record]:
    """The pages that name exactly one IMDb id."""
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            name = next(n for n in archive.namelist() if n.endswith(".json") and "MACOSX" not in n)
            for page_id, ids in json.loads(archive.read(name)).items():
                if len(titles := {_imdb_id(value) for value in ids} - {None}) == 1:
                    yield Record("", page_id=int(page_id), imdb_id=titles.pop())


def read_movielens(paths: Sequence[Path]) -> Iterator[Record]:
    if not paths:
        return
    files = {path.name: path for path in paths}
    links = {row["movieId"]: row for row in _table(files["links.csv"])}
    ratings = {row["movieId"]: row for row in _table(files["average_ratings.csv"])}
    for row in _table(files["movies.csv"]):
        link, rated = links.get(row["movieId"], {}), ratings.get(row["movieId"], {})
        name, year = row["title"].strip(), None
        if dated := re.fullmatch(r"(.+?)\s*\((\d{4})\)", name):
            name, year = dated[1], int(dated[2])
        title, *others = (part.removesuffix(")") for part in name.split(" ("))
        yield Record(
            title=_article_first(title),
            year=year,
            other_titles=[_article_first(other.removeprefix("a.k.a. ")) for other in others],
            tags=[tag for tag in row["genres"].split("|") if tag[0] != "(" and tag != "IMAX"],
            imdb_id=_imdb_id(f"tt{link.get('imdbId', ''):0>7}") if link else None,
            tmdb_id=_whole(link.get("tmdbId")),
            movielens_id=int(row["movieId"]),
            rating=round(float(rated["avg_rating"]), 2) if rated.get("avg_rating") else None,
            rating_count=_whole(rated.get("count")) or 0,
        )


def read_credits(paths: Sequence[Path]) -> Iterator[Record]:
    if not paths:
        return
    files, directors = {path.name: path for path in paths}, defaultdict(list)
    for row in _table(files["movie_directors.csv"]):
        directors[row["movieId"]].append(row["director"])
    minutes = {row["movieId"]: row["runtimeMinutes"] for row in _table(files["movie_runtimes.csv"])}
    for number in dict.fromkeys([*directors, *minutes]):
        runtime = _whole(minutes.get(number))
        yield Record("", directors=directors[number], runtime=runtime, movielens_id=int(number))


def _article_first(title: str) -> str:
    found = _TRAILING_ARTICLE.match(title)
    return f"{found[2]} {found[1]}".replace("L' ", "L'") if found else title


def _imdb_id(value: object) -> str | None:
    found = _IMDB_ID.search(str(value))
    return found[0] if found else None


def _whole(value: object) -> int | None:
    try:
        return int(float(str(value))) or None
    except (ValueError, OverflowError):
        return None


def _labels(items: str | list[str] | None, labels: dict[str, Any]) -> list[str]:
    listed = [items] if isinstance(items, str) else items or []
    return [label for item in listed if (label := labels.get(item))]


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _table(path: Path) -> Iterator[dict[str, str]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines)
