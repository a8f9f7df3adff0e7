"""Hold many conversations at once with a real server, and compare it with a bare loop.

The index is that of MOVIEFINDER_HOME; the conversations go to a temporary folder. Every reply
must equal the one that the bare loop gave, so crossed state counts as an error.
"""

import argparse
import itertools
import os
import shutil
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from benchmarks.common import keyless_settings, print_table, read_queries
from benchmarks.server_process import Client, ServerProcess
from moviefinder import MovieFinder

DESCRIPTIONS = Path(__file__).parents[1] / "datasets" / "short-validation.jsonl"
FOLLOW_UPS = ("not 1", "I saw it in the 90s", "1", "who directed it?", "more like this")
LEAST_SHARE = 0.6
MOST_GROWTH = 0.05


@dataclass
class Run:
    latencies: list[float]
    seconds: float
    cpu_seconds: float

    @property
    def rate(self):
        return len(self.latencies) / self.seconds

    def row(self, name):
        turns, cuts = len(self.latencies), statistics.quantiles(self.latencies, n=100)
        milliseconds = (self.cpu_seconds / turns, cuts[49], cuts[98])
        return name, turns, f"{self.rate:.1f}", *(f"{1000 * each:.0f}" for each in milliseconds)


def scripts_of(count):
    return [(row["text"], *FOLLOW_UPS) for row in read_queries(DESCRIPTIONS)[:count]]


@contextmanager
def scratch_home(source):
    """A new home with the same index. Its files never change, so links will do."""

    def link(origin, target):
        try:
            os.link(origin, target)
        except OSError:
            shutil.copy(origin, target)

    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(source / "index", Path(folder, "index"), copy_function=link)
        yield Path(folder)


def bare_loop(finder, scripts):
    """One turn after another in this process, and the replies to each script."""
    latencies, replies = [], {script: [] for script in scripts}
    started, cpu = time.perf_counter(), time.process_time()
    for script in scripts:
        conversation = finder.conversation()
        for text in script:
            sent = time.perf_counter()
            replies[script].append(conversation.send(text).text)
            latencies.append(time.perf_counter() - sent)
    return Run(latencies, time.perf_counter() - started, time.process_time() - cpu), replies


def converse(url, expected, clients, stop):
    """Until `stop` is set. Half of the clients stream. Returns the latencies and the errors."""
    latencies, errors, scripts = [], [], [*expected]

    def hold(client, script, streams):
        conversation = client.start()
        for text, wanted in zip(script, expected[script], strict=True):
            sent = time.perf_counter()
            if streams:
                reply = [*client.events(conversation, text)][-1][1]
            else:
                reply = client.say(conversation, text)
            if reply.get("text") != wanted:
                raise AssertionError(f"{text!r} after {script[0]!r} got {str(reply)[:200]}")
            latencies.append(time.perf_counter() - sent)
        if client.messages(conversation) != [*script]:
            raise AssertionError(f"Conversation {conversation} holds other messages.")

    def user(number):
        with Client(url) as client:
            for turn in itertools.count(number):
                try:
                    hold(client, scripts[turn % len(scripts)], streams=number % 2)
                except Exception as error:
                    errors.append(repr(error))
                    return
                if stop.is_set():
                    return

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(user, range(clients)))
    return latencies, errors


def under_load(server, expected, clients, seconds):
    """The run, its errors, and the server's resident megabytes at twenty points in it."""
    url, process, stop = server.client.url, psutil.Process(server.process.pid), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        started, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
        outcome, memory = pool.submit(converse, url, expected, clients, stop), []
        try:
            for _ in range(20):
                time.sleep(seconds / 20)
                memory.append(process.memory_info().rss / 2**20)
        finally:
            stop.set()
        latencies, errors = outcome.result()
    run = Run(latencies, time.perf_counter() - started, sum(process.cpu_times()[:2]) - cpu)
    return run, errors, memory


def main(argv):
    parser = argparse.ArgumentParser(prog="benchmark load", description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--scripts", type=int, default=60, help="how many different descriptions")
    options = parser.parse_args(argv)
    scripts, settings = scripts_of(options.scripts), keyless_settings()
    with MovieFinder(settings) as finder:
        print(f"{finder.catalog_status()['films']:,} films, {os.cpu_count()} cores\n")
    with (
        threadpool_limits(1),  # As the command sets it.
        scratch_home(settings.home) as home,
        ServerProcess(home) as server,
        MovieFinder(keyless_settings(home=home)) as finder,
    ):
        _, expected = bare_loop(finder, scripts)
        before, _ = bare_loop(finder, scripts)
        served, errors, memory = under_load(server, expected, options.clients, options.seconds)
        after, _ = bare_loop(finder, scripts)
    if errors:
        sys.exit("\n".join([f"{len(errors)} errors, among them:", *errors[:5]]))
    print_table(
        ("Run", "Turns", "Turns a second", "CPU ms a turn", "P50 ms", "P99 ms"),
        (
            before.row("bare loop, before"),
            served.row(f"server, {options.clients} at once"),
            after.row("bare loop, after"),
        ),
    )
    share = served.rate / statistics.mean([before.rate, after.rate])
    settled, last = statistics.mean(memory[5:10]), statistics.mean(memory[15:])
    print(f"Throughput: {share:.0%} of the bare loop's (target: {LEAST_SHARE:.0%})")
    print(f"Memory: {settled:.0f} MB in the second quarter, {last:.0f} MB in the last")
    print("Errors: none")
    if share < LEAST_SHARE or last > (1 + MOST_GROWTH) * settled:
        sys.exit("A target was missed.")
