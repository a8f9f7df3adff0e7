"""What a file of scripts/train-cross-encoder adds to the top of the list, and what it costs."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.common import interval, keyless_settings, print_table, read_queries, timed
from moviefinder.search.engine import Query
from moviefinder.services import Services


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark cross-encoder", description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    options, rows = parser.parse_args(argv), []
    plain, helped = (
        Services(keyless_settings(search={"cross_encoder": path})).engine
        for path in (None, options.model)
    )
    depth = plain.settings.advanced.ranking.reread
    for file in options.files:
        queries, times = read_queries(file), []
        hits = np.zeros((2, len(queries)))
        for number, post in enumerate(queries):
            query, row = Query(post["text"]), plain.index.catalog.row_of(post["answer"])
            # No order of a list that lacks the answer can be better than another.
            if row in (best := plain.search(query).rows[:depth]):
                ranking, milliseconds = timed(helped.search, query)
                hits[:, number] = best[0] == row, ranking.rows[0] == row
                times.append(milliseconds)
        figures = map(interval, [*hits, hits[1] - hits[0]])
        rows.append([file.name, *figures, f"{np.median(times):.0f}"])
    print_table(["File", "Hit@1", "With it", "Gain", "Median ms a search"], rows)
