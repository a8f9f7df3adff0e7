"""Audit the catalogue's facts against MovieLens and its credits, merged with them and without."""

import argparse

from benchmarks.common import keyless_settings, print_table
from moviefinder.catalog import readers
from moviefinder.catalog.genres import GENRES, genres_of
from moviefinder.catalog.merge import merge_sources
from moviefinder.catalog.names import are_alike
from moviefinder.catalog.starter import starter_films
from moviefinder.catalog.weighing import GLARING
from training.genres import AUDITED, downloaded

LEFT_OUT = ("movielens", "credits")


def audit(films, rated, credits):
    """`rated` has the most rated first. Films are found by IMDb id."""
    by_id = {film.imdb_id: film for film in films}
    pairs = [(by_id[row.imdb_id], row) for row in rated if row.imdb_id in by_id]
    famous = {row.movielens_id for row in rated[:AUDITED]}
    labelled = [({*f.genres}, {*genres_of(r.tags)}) for f, r in pairs if r.movielens_id in famous]
    found = {}
    used = {genre for _, truth in labelled for genre in truth}
    for name, genres in (("Five glaring genres", {*GLARING}), ("All genres", used & {*GENRES})):
        ours, theirs, both = (
            sum(len(pick(one, other) & genres) for one, other in labelled)
            for pick in (lambda a, _: a, lambda _, b: b, set.intersection)
        )
        found[f"{name}: denied"] = f"{1 - both / ours:.1%}"
        found[f"{name}: found"] = f"{both:,} of {theirs:,}"
    known = [film for film, _ in pairs[:5000]]
    whole = sum(bool(film.directors and film.runtime) for film in known) / len(known)
    credited = [(f, credits[r.movielens_id]) for f, r in pairs if r.movielens_id in credits]
    lengths = [abs(f.runtime - c.runtime) > 15 for f, c in credited if f.runtime and c.runtime]
    others = [
        not any(are_alike(one, other) for one in f.directors for other in c.directors)
        for f, c in credited
        if f.directors and c.directors
    ]
    late = sum(abs(f.year - r.year) > 2 for f, r in pairs if f.year and r.year)
    return found | {
        "Of the 5,000 most rated, with a director and a length": f"{whole:.1%}",
        "Length over 15 minutes off": f"{sum(lengths) / len(lengths):.1%}",
        "Another director": f"{sum(others) / len(others):.1%}",
        "Over two years off": f"{late} of {len(pairs):,}",
        "In a series": f"{sum(bool(film.series) for film in films):,}",
    }


def main(argv):
    argparse.ArgumentParser(prog="scripts/benchmark facts", description=__doc__).parse_args(argv)
    sources = downloaded(keyless_settings())
    rated = sorted(readers.read_movielens(sources["movielens"]), key=lambda row: -row.rating_count)
    credits = {row.movielens_id: row for row in readers.read_credits(sources["credits"])}
    fewer = {name: paths for name, paths in sources.items() if name not in LEFT_OUT}
    whole, bare = (
        audit(merge_sources(each, starter_films()), rated, credits) for each in (sources, fewer)
    )
    rows = [[name, whole[name], bare[name]] for name in whole]
    print_table(["Measure", "All sources", "Without the two"], rows)
