"""Time and memory of `moviefinder import`, under a cap: very large exports, and ZIPs that swell."""

import argparse
import csv
import io
import json
import os
import random
import resource
import subprocess
import tempfile
import time
import zipfile
from datetime import date, timedelta
from pathlib import Path

from benchmarks.common import keyless_settings, print_table
from benchmarks.server_process import COMMAND
from moviefinder import MovieFinder
from moviefinder.indexing.full_build import open_index

USER = "benchmark-imports"
LARGE_EXPORT = 5000
"""Films in the export of someone who has logged one a day for fourteen years."""


def table(head, rows):
    text = io.StringIO()
    csv.writer(text).writerows([head.split(","), *rows])
    return [text.getvalue()]


def letterboxd(films, chance):
    """Each film is watched, rated and in the diary, and every other one has a review."""
    days = (date(2023, 1, 1) + timedelta(chance.randrange(1000)) for _ in films)
    rows = [[day, f.title, f.year, "https://boxd.it/a"] for day, f in zip(days, films, strict=True)]
    rated = [[*row, chance.randint(1, 10) / 2] for row in rows]
    reviews = [[*row, film.plot[:1500]] for row, film in zip(rated, films, strict=True)][::2]
    head = "Date,Name,Year,Letterboxd URI"
    return {
        "watched.csv": table(head, rows),
        "ratings.csv": table(f"{head},Rating", rated),
        "diary.csv": table(f"{head},Rating,Watched Date", ([*row, row[0]] for row in rated)),
        "reviews.csv": table(f"{head},Rating,Review", reviews),
    }


def swollen(name, head, piece, megabytes=490):
    return {name: [head, *[piece * (10**6 // len(piece))] * megabytes]}


def run(members, cap, seconds):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (cap * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        path = Path(folder, "export.zip")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, pieces in members.items():
                with archive.open(name, "w") as member:
                    member.writelines(piece.encode() for piece in pieces)
        started, command = time.monotonic(), [*COMMAND, "import", path, "--json", "--user", USER]
        process = subprocess.Popen(command, stdout=output, stderr=output, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        taken = time.monotonic() - started
        output.seek(0)
        said = output.read().strip()
        if not status:
            said = "{matched:,} of {rows:,} rows matched".format(**json.loads(said))
        size = path.stat().st_size / 10**6
        return [f"{size:.1f}", f"{taken:.1f}", usage.ru_maxrss // 1024, said[-130:] or status]


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark imports", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="the cap on memory")
    parser.add_argument("--seconds", type=int, default=300, help="the cap on CPU time")
    options, chance, head = parser.parse_args(argv), random.Random(0), "Name,Year,Review\n"
    caps, rows = (options.megabytes, options.seconds), []
    for name, members in {
        "490 MB of short rows": swollen("watched.csv", head, "a,1999\n"),
        "490 MB of empty lines": swollen("watched.csv", head, "\n"),
        "490 MB on one line": swollen("watched.csv", head, "a"),
        "490 MB of JSON": swollen("watched.json", "[", "{},"),
        "490 MB of long reviews": swollen("reviews.csv", head, f"Jaws,1975,{'a' * 9989}\n"),
        "600 MB": swollen("watched.csv", head, "a", 600),
    }.items():
        rows.append([name, *run(members, *caps)])
    with open_index(keyless_settings()) as index:
        names = sorted(index.catalog.names(), key=lambda name: -name.rating_count)
        dated = [name.row for name in names if 0 < (name.year or 0) < 2023]
        for count in (LARGE_EXPORT, 10 * LARGE_EXPORT):
            members = letterboxd([*map(index.catalog.at, dated[:count])], chance)
            rows.append([f"Letterboxd, {count:,} films", *run(members, *caps)])
            with MovieFinder(keyless_settings()) as finder:
                finder.history(USER).erase()
    print_table(["ZIP", "MB", "Seconds", "Peak MB", "Outcome"], rows)
