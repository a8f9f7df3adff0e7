"""Build time, latency and memory on a catalogue grown with synthetic films, and HNSW's recall."""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.common import keyless_settings, peak_megabytes, print_table, read_queries, timed
from moviefinder import MovieFinder
from moviefinder.indexing.full_build import open_index
from moviefinder.indexing.writing import build_index
from moviefinder.infra.progress import Progress
from moviefinder.search.points import query_vectors
from moviefinder.search.reading import read
from moviefinder.search.store import NO_FILTERS


class Grown(Sequence):
    """The real films, then copies that each join half of one plot to half of another."""

    def __init__(self, films, times):
        self._films, self._size = films, len(films) * times

    def __len__(self):
        return self._size

    def __getitem__(self, at):
        if isinstance(at, slice):
            return [self[number] for number in range(self._size)[at]]
        film = self._films[range(self._size)[at] % len(self._films)]
        if at < len(self._films):
            return film
        other = random.Random(at).choice(self._films).plot
        plot = film.plot[: len(film.plot) // 2] + other[len(other) // 2 :]
        return replace(
            film, film_id=f"synthetic:{at}", title=f"{film.title} {at}", plot=plot, former_ids=()
        )


class Stopwatch(Progress):
    def __init__(self):
        self.times = {}

    def update(self, stage, done, total):
        self.times.setdefault(stage, []).append(time.perf_counter())

    def __str__(self):
        return ", ".join(f"{stage} {at[-1] - at[0]:.0f} s" for stage, at in self.times.items())


def build(home, times, qdrant):
    with open_index(keyless_settings()) as index:
        films = Grown(list(index.catalog), times)
    settings, stages = keyless_settings(home=home, qdrant=qdrant), Stopwatch()
    _, milliseconds = timed(build_index, settings, films, False, stages)
    print(stages, flush=True)
    return [f"{len(films):,}", f"{milliseconds / 1000:.0f}", f"{peak_megabytes():.0f}"]


def serve(home, qdrant, queries):
    with MovieFinder(keyless_settings(home=home, qdrant=qdrant)) as finder:
        runs = [timed(finder.search, query["text"]) for query in queries]
    times = [milliseconds for _, milliseconds in runs]
    return [f"{np.median(times):.1f}", f"{peak_megabytes():.0f}"]


def dense_rows(home, qdrant, queries):
    settings = keyless_settings(home=home, qdrant=qdrant)
    with open_index(settings) as index:
        readings = [read(query["text"], index.ranker.weights) for query in queries]
        tuning = settings.advanced.ranking
        vectors = [query_vectors(index.ranker, each, each.vector, tuning) for each in readings]
        return [set(index.store.search(v, settings.search.depth, NO_FILTERS)[0]) for v in vectors]


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark scale", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--sizes",
        nargs="+",
        default=["1:exact", "1:hnsw", "10:exact", "10:hnsw"],
        metavar="TIMES:INDEX",
    )
    options = parser.parse_args(argv)
    queries, rows, exact = read_queries(options.file)[:300], [], {}
    for size in options.sizes:
        times, kind = size.split(":")
        qdrant, row = {"index": kind, "url": None}, [kind]
        with tempfile.TemporaryDirectory() as home:
            for step, arguments in ((build, (int(times), qdrant)), (serve, (qdrant, queries))):
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    row += pool.submit(step, home, *arguments).result()
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                found = pool.submit(dense_rows, home, qdrant, queries).result()
        recall = ""
        if kind == "exact":
            exact[times] = found
        elif times in exact:
            shares = [len(a & b) / len(a) for a, b in zip(exact[times], found, strict=True)]
            recall = f"{np.mean(shares):.3f}"
        rows.append([*row, recall])
        print(rows[-1], flush=True)
    head = ["Index", "Films", "Build s", "Build MB", "Search ms", "Serving MB", "Dense recall"]
    print_table(head, rows)
