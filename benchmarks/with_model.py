"""Compare the configured language model with the keyless finder, on the same posts.

Each line of the file has `id`, `text` and `answer`, a film id. Every sampled post counts, also one
whose film the catalogue lacks. The reciprocal rank is over the films that one turn shows.
"""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import print_table, read_queries
from moviefinder import MovieFinder, Settings
from moviefinder.infra.metrics import REGISTRY
from moviefinder.infra.model_endpoints import STAGES
from moviefinder.llm.models import Models


class Turn(NamedTuple):
    rank: int | None
    seconds: float
    tokens: dict
    shown: list


def read_posts(path, sample, seed):
    posts = read_queries(path)
    return random.Random(seed).sample(posts, min(sample, len(posts)))


def take_turn(finder, post):
    started = time.perf_counter()
    reply = finder.ask(post["text"])
    shown = [candidate["film_id"] for candidate in reply.candidates]
    rank = shown.index(post["answer"]) + 1 if post["answer"] in shown else None
    return Turn(rank, time.perf_counter() - started, reply.tokens, shown)


def counted(metric, **labels):
    return int(REGISTRY.get_sample_value(f"moviefinder_{metric}_total", labels) or 0)


def report(keyless, assisted, failures):
    count = len(keyless)
    print(f"{count} posts\n")
    rows = []
    for name, turns in (("keyless", keyless), ("with the model", assisted)):
        ranks = [turn.rank for turn in turns if turn.rank]
        scores = (ranks.count(1), sum(rank <= 5 for rank in ranks), sum(1 / rank for rank in ranks))
        seconds = statistics.median(turn.seconds for turn in turns)
        rows.append([name, *(f"{score / count:.3f}" for score in scores), f"{seconds:.2f}"])
    print_table(["Finder", "Hit@1", "Hit@5", "MRR", "Median seconds a turn"], rows)
    pairs = list(zip(keyless, assisted, strict=True))
    moves = [(before.rank or 99) - (after.rank or 99) for before, after in pairs]
    print(
        f"The model changed {sum(before.shown != after.shown for before, after in pairs)} lists. "
        f"The right film rose in {sum(move > 0 for move in moves)} "
        f"and fell in {sum(move < 0 for move in moves)}.\n"
    )
    rows = []
    for stage in STAGES:
        spent = sum((Counter(turn.tokens.get(stage, {})) for turn in assisted), Counter())
        if spent or failures[stage]:
            means = (f"{spent[kind] / count:.0f}" for kind in ("input", "output"))
            rows.append([stage, *means, failures[stage]])
    print_table(["Stage", "Input tokens a turn", "Output tokens a turn", "Failures"], rows)


def main(argv=None):
    parser = argparse.ArgumentParser(prog="scripts/benchmark with-model", description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--sample", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(argv)
    settings = Settings()
    if not any(map(Models(settings).stage, STAGES)):
        parser.error("no language model is configured; see docs/language-models.md")
    if not options.posts.is_file() or options.sample < 1:
        parser.error("give a file of posts and a sample of 1 or more")
    posts = read_posts(options.posts, options.sample, options.seed)
    off = Settings(llm={stage: {"enabled": False} for stage in STAGES})
    before = {stage: counted("degraded", part=stage) for stage in STAGES}
    keyless, assisted = [], []
    with MovieFinder(off) as plain, MovieFinder(settings) as helped:
        for number, post in enumerate(posts, 1):
            keyless.append(take_turn(plain, post))
            assisted.append(take_turn(helped, post))
            ranks = f"rank {keyless[-1].rank} keyless, {assisted[-1].rank} with the model"
            print(f"{number}/{len(posts)} {post['id']}: {ranks}", file=sys.stderr, flush=True)
    failures = {stage: counted("degraded", part=stage) - before[stage] for stage in STAGES}
    report(keyless, assisted, failures)


if __name__ == "__main__":
    main()
