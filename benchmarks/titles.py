"""Measure title matching on MovieLens titles, whose hidden IMDb and TMDB ids give the truth.

The full catalogue learns some of its other titles from MovieLens, so a second catalogue is merged
without that source. The matcher's rules were tuned on half of the rows; this reads the other half.
"""

import argparse
import csv
import random
import re
import string
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from moviefinder.catalog.download import fetch_sources, pinned_files
from moviefinder.catalog.merge import merge_sources
from moviefinder.catalog.starter import starter_films
from moviefinder.catalog.storage import Catalog, write_catalog
from moviefinder.indexing.writing import shipped_weights
from moviefinder.infra.cache import MemoryCache
from moviefinder.settings import Settings
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.titles.table import TitleTable

KNOWN_RATINGS = 100
TIMED_TITLES = 5000


class Row(NamedTuple):
    title: str
    imdb_id: str
    tmdb_id: int
    ratings: int


def held_out_rows(paths):
    tables = {}
    for path in paths:
        if path.name in ("movies.csv", "links.csv", "average_ratings.csv"):
            with path.open(encoding="utf-8", newline="") as lines:
                tables[path.stem] = {row["movieId"]: row for row in csv.DictReader(lines)}
    return [
        Row(
            movie["title"],
            f"tt{tables['links'][key]['imdbId']:0>7}",
            int(float(tables["links"][key]["tmdbId"] or 0)),
            int(float(tables["average_ratings"].get(key, {}).get("count") or 0)),
        )
        for key, movie in tables["movies"].items()
        if int(key) // 2 % 2
    ]


def bare(title):
    """As people say it: the article first, with no year and no other titles."""
    name = title.split(" (")[0]
    return re.sub(r"(.+), (The|An?)$", r"\2 \1", name)


def year_of(title):
    return "".join(re.findall(r"\((\d{4})\)\s*$", title))


def file_name(title):
    return ".".join([*re.findall(r"[\w'&]+", bare(title)), year_of(title), "1080p.BluRay.mkv"])


def mistyped(title):
    """One letter dropped, doubled, replaced or swapped, in a word of five or more."""
    chance, name = random.Random(title), bare(title)
    spots = [
        at
        for word in re.finditer(r"[A-Za-z]{5,}", name)
        for at in range(word.start() + 1, word.end() - 1)
    ]
    if not spots:
        return name
    at = chance.choice(spots)
    this, after = name[at : at + 2]
    slips = (after, this * 2 + after, chance.choice(string.ascii_lowercase) + after, after + this)
    return name[:at] + chance.choice(slips) + name[at + 2 :]


def measure(matcher, rows, write):
    counts = Counter()
    for row, found in zip(rows, matcher.match_many(write(row.title) for row in rows), strict=True):
        present = bool(
            matcher.catalog.by_imdb_id(row.imdb_id) or matcher.catalog.by_tmdb_id(row.tmdb_id)
        )
        film = found.film
        if film is None:
            outcome = "none"
        elif film.imdb_id == row.imdb_id or film.tmdb_id == row.tmdb_id:
            outcome = "right"
        else:
            outcome = "wrong" if present or film.imdb_id or film.tmdb_id else "unverifiable"
        counts[present, outcome] += 1
    right, wrong = counts[True, "right"], counts[True, "wrong"]
    present = right + wrong + counts[True, "none"]
    return (
        f"{len(rows):,} | {present:,} | {right / (right + wrong):.2%} | {right / present:.2%} | "
        f"{right / (right + wrong + counts[False, 'wrong']):.2%} | {counts[False, 'unverifiable']}"
    )


def report(name, catalog, rows, settings):
    table = TitleTable.of(catalog.names())
    matcher = TitleMatcher(catalog, table, settings, MemoryCache())
    sample = [row.title for row in random.Random(0).sample(rows, TIMED_TITLES)]
    wall, cpu = time.perf_counter(), time.process_time()
    matcher.match_many(sample)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"\n{name}, {len(catalog):,} films")
    print(f"{TIMED_TITLES:,} titles from cold: {wall:.1f} s, {cpu:.1f} s of CPU\n")
    print(
        "| Titles | Rows | In catalogue | Precision | Recall | Precision, all rows | Unverifiable |"
    )
    print("| --- " * 7 + "|")
    known = [row for row in rows if row.ratings >= KNOWN_RATINGS]
    for label, chosen, write in (
        ("all, as written", rows, str),
        ("known, as written", known, str),
        ("known, as file names", known, file_name),
        ("known, no year", known, bare),
        ("known, a typo", known, lambda title: f"{mistyped(title)} {year_of(title)}"),
        ("known, a typo and no year", known, mistyped),
    ):
        print(f"| {label} | {measure(matcher, chosen, write)} |", flush=True)


def main(argv):
    settings = Settings()
    parser = argparse.ArgumentParser(prog="scripts/benchmark titles", description=__doc__)
    parser.add_argument("--mirror", default=settings.catalog.source_url)
    parser.add_argument(
        "--work",
        type=Path,
        default=settings.home / "benchmarks",
        help="where the two catalogues are kept between runs",
    )
    arguments = parser.parse_args(argv)
    downloads, timeout = settings.home / "downloads", settings.catalog.download_timeout
    sources = fetch_sources(pinned_files(), arguments.mirror, downloads, timeout)
    rows = held_out_rows(sources["movielens"])
    others = {name: paths for name, paths in sources.items() if name != "movielens"}
    for name, chosen in (("with-movielens", sources), ("without-movielens", others)):
        path = arguments.work / f"{name}.sqlite"
        if not path.exists():
            asked = shipped_weights(settings).asked_slots
            write_catalog(path, merge_sources(chosen, starter_films(), asked))
        with Catalog(path) as catalog:
            report(name, catalog, rows, settings)


if __name__ == "__main__":
    main()
