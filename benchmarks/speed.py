"""Latency against fixed references timed in the same run, and memory while serving."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.common import keyless_settings, peak_megabytes, print_table, read_queries, timed
from moviefinder import MovieFinder


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark speed", description=__doc__)
    parser.add_argument("file", type=Path)
    texts = [query["text"] for query in read_queries(parser.parse_args(argv).file)]
    with MovieFinder(keyless_settings()) as finder:
        searches = [timed(finder.search, text)[1] for text in texts]
        first, later = [], []
        for text in texts[:200]:
            conversation = finder.conversation(user="benchmark")
            first.append(timed(conversation.send, text)[1])
            later.append(timed(conversation.send, "none of these. yes, no")[1])
            conversation.delete()
    memory = peak_megabytes()

    matrix = np.random.default_rng(0).standard_normal((85_261, 384), np.float32)
    scans = [timed(lambda row: np.argpartition(matrix @ row, -200), row)[1] for row in matrix[:300]]
    imports, asks = [], []
    for text in texts[:7]:
        imports.append(_process("-c", "import langgraph.graph"))
        asks.append(_process("-m", "moviefinder", "ask", "--", text))
    rows = [
        ("Reference: NumPy scan", scans, scans),
        ("Ranked search, 10 films with evidence", searches, scans),
        ("First turn, stored", first, scans),
        ("Turn with answers, stored", later, scans),
        ("Reference: import langgraph.graph", imports, imports),
        ("Cold `moviefinder ask`", asks, imports),
    ]
    print_table(
        ["Measure", "Median ms", "95th percentile", "Times the reference"],
        [
            [
                name,
                f"{middle:.1f}",
                f"{np.percentile(times, 95):.1f}",
                f"{middle / np.median(base):.1f}",
            ]
            for name, times, base in rows
            for middle in [np.median(times)]
        ],
    )
    print(f"Peak resident memory while serving: {memory:.0f} MB")


def _process(*arguments):
    command = [sys.executable, *arguments]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[1]
