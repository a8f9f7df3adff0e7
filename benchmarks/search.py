"""Quality, latency and memory of the search and its peers, on {id, text, answer} files."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import ir_measures
import numpy as np
from platformdirs import user_cache_path

from benchmarks import peers
from benchmarks.ablations import ABLATIONS
from benchmarks.common import (
    interval,
    keyless_settings,
    peak_megabytes,
    print_table,
    read_queries,
    timed,
)
from moviefinder import MovieFinder
from moviefinder.indexing.full_build import open_index

SHIPPED = "moviefinder"
PEERS = {"bm25s": peers.bm25, "MiniLM": peers.minilm}
MEASURES = {"Hit@1": "Success@1", "Hit@5": "Success@5", "Hit@10": "Success@10", "MRR": "RR"}
MEASURES["nDCG@1000"] = "nDCG@1000"


def run_system(name, files, cache):
    """In a process of its own: each file's rankings, the median time, and the peak memory."""
    settings = keyless_settings()
    if name == SHIPPED:
        finder = MovieFinder(settings)
        quick = finder.search

        def search(text):
            return [each["film_id"] for each in finder.search(text, peers.DEPTH, threshold=0)]
    elif name in PEERS:
        with open_index(settings) as index:
            quick = search = PEERS[name](index.catalog, cache)
    else:
        quick = search = ABLATIONS[name](open_index(settings), settings)
    texts = [[query["text"] for query in queries] for queries in files]
    times = [timed(quick, text)[1] for text in texts[0][:200]]
    return [[search(text) for text in each] for each in texts], np.median(times), peak_megabytes()


def scores(queries, rankings):
    """Each measure's value for each query. A film outside the catalogue is a miss."""
    truth = {str(n): {query["answer"]: 1} for n, query in enumerate(queries)}
    run = {str(n): {film: -rank for rank, film in enumerate(ids)} for n, ids in enumerate(rankings)}
    measures = {ir_measures.parse_measure(spec): name for name, spec in MEASURES.items()}
    values = {name: np.zeros(len(queries)) for name in MEASURES}
    for found in ir_measures.iter_calc(measures, truth, run):
        values[measures[found.measure]][int(found.query_id)] = found.value
    return values


def calibration(finder, queries):
    firsts = [finder.search(query["text"], 1, threshold=0) for query in queries]
    said = np.array([first[0]["confidence"] if first else 0 for first in firsts])
    right = np.array(
        [bool(f) and f[0]["film_id"] == q["answer"] for f, q in zip(firsts, queries, strict=True)]
    )
    bins = np.minimum((said * 10).astype(int), 9)
    error = np.abs(np.bincount(bins, said - right)).sum() / len(queries)
    brier, constant = np.mean((said - right) ** 2), right.var()
    shown = [[each["film_id"] for each in finder.search(query["text"])] for query in queries]
    hits = np.mean([query["answer"] in ids for query, ids in zip(queries, shown, strict=True)])
    gain = f"{1 - brier / constant:.0%}" if constant else "n/a"
    return [
        f"{error:.3f}",
        f"{brier:.3f}",
        gain,
        f"{np.mean([not ids for ids in shown]):.1%}",
        f"{hits:.3f}",
    ]


def plot(path, title, queries, rankings):
    from matplotlib import pyplot

    _, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    depths = np.arange(1, peers.DEPTH + 1)
    for name, lists in rankings.items():
        pairs = zip(queries, lists, strict=True)
        ranks = np.array(
            [ids.index(q["answer"]) + 1 if q["answer"] in ids else np.inf for q, ids in pairs]
        )
        axes.semilogx(depths, (ranks <= depths[:, None]).mean(1), label=name, linewidth=2)
    axes.set(xlabel="Results read", ylabel="Share of posts whose film is among them", title=title)
    axes.set(xlim=(1, peers.DEPTH), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend()
    pyplot.savefig(path, dpi=110)


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--ablation", action="store_true", help="on the first file")
    parser.add_argument("--plot", type=Path, help="a PNG to write, of the first file")
    parser.add_argument("--cache", type=Path, default=user_cache_path("moviefinder"))
    options = parser.parse_args(argv)
    files = [read_queries(path) for path in options.files]
    results = {}
    for name in (SHIPPED, *options.peers, *(ABLATIONS if options.ablation else ())):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            wanted = files[:1] if name in ABLATIONS else files
            results[name] = pool.submit(run_system, name, wanted, options.cache).result()
    for number, (path, queries) in enumerate(zip(options.files, files, strict=True)):
        print(f"{path.name}, {len(queries)} queries\n")
        rows = [
            [name, *map(interval, scores(queries, rankings[number]).values())]
            for name, (rankings, _, _) in results.items()
            if number < len(rankings)
        ]
        print_table(["System", *MEASURES], rows)
    systems = {name: result for name, result in results.items() if name not in ABLATIONS}
    costs = [[name, f"{ms:.1f}", f"{memory:.0f}"] for name, (_, ms, memory) in systems.items()]
    print_table(["System", "Median ms", "Peak MB"], costs)
    with MovieFinder(keyless_settings()) as finder:
        pairs = zip(options.files, files, strict=True)
        print_table(
            [
                "File",
                "Calibration error",
                "Brier",
                "Better than a constant",
                "Empty",
                "Hit@10 as shown",
            ],
            [[path.name, *calibration(finder, queries)] for path, queries in pairs],
        )
    if options.plot:
        lists = {name: result[0][0] for name, result in systems.items()}
        plot(options.plot, options.files[0].name.partition(".")[0], files[0], lists)
