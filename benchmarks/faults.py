"""Kill the product at bad moments, swap its index under load, and hold a long conversation.

It runs on the starter catalogue in a temporary folder. Outages of TMDB, the model, Redis and
PostgreSQL are in tests/server/test_outages.py.
"""

import argparse
import itertools
import multiprocessing
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.common import keyless_settings, print_table, timed
from benchmarks.load import bare_loop, converse, scripts_of
from benchmarks.server_process import COMMAND, Client, ServerProcess, environment
from moviefinder import MovieFinder
from moviefinder.catalog.starter import starter_films

RELEASED_HOME = Path(__file__).parents[1] / "tests" / "stored" / "home-1.tar.xz"
MOST_SLOWDOWN = 1.5
MOST_GROWTH = 1.1


class Fault(Exception):
    """The product lost something."""


def require(condition, problem):
    if not condition:
        raise Fault(problem)


def opened(home):
    return MovieFinder(keyless_settings(home=home))


def check_whole(finder):
    failed = [check for check in finder.doctor() if not check["ok"]]
    require(not failed, f"After a kill: {failed}")


def kill_turns(home, kills, chance):
    """Four users talk and mark films until the server is killed; a new server takes over."""
    films, texts = starter_films(), [text for script in scripts_of(40) for text in script]
    with opened(home) as finder:
        said = {finder.conversation().id: [] for _ in range(4)}
    liked, unmarked, cut = set(), itertools.cycle(films), 0

    def talk(url, conversation, answered):
        with Client(url) as client, suppress(httpx.TransportError):
            while True:
                text = texts[len(said[conversation]) % len(texts)]
                client.say(conversation, text)
                said[conversation].append(text)
                film = next(unmarked).film_id
                client.json("POST", "preferences", {"film": film, "preference": "want_to_see"})
                liked.add(film)
                answered.set()

    for _ in range(kills):
        with ThreadPoolExecutor(len(said)) as pool, ServerProcess(home) as server:
            answered = threading.Event()
            talks = [pool.submit(talk, server.client.url, name, answered) for name in said]
            require(answered.wait(60), f"No turn was answered: {server.log()}")
            time.sleep(chance.uniform(0.05, 0.5))
            server.kill()
            for each in talks:
                each.result()
        with opened(home) as finder:
            check_whole(finder)
            for name, messages in said.items():
                stored = [turn["message"] for turn in finder.conversation(name).turns()]
                require(stored[: len(messages)] == messages, "An answered turn is gone.")
                require(len(stored) <= len(messages) + 1, "A turn was stored twice.")
                cut += len(stored) - len(messages)
                said[name] = stored
            marked = {entry["film_id"] for entry in finder.history().list()}
            require(liked <= marked, "An acknowledged preference is gone.")
    turns = sum(map(len, said.values()))
    return f"{turns} turns and {len(liked)} preferences kept; {cut} turns stored but not answered"


def kill_imports(home, kills, chance):
    """An import must be there whole or not at all, and leave an earlier one alone."""
    films, unknown = starter_films(), 1500
    rows = [f'"{film.title}",{film.year}' for film in films if '"' not in film.title]
    rows += [f"Qzx {number} Wvk,1999" for number in range(unknown)]
    small, large = ("\n".join(["Title,Year", *part]).encode() for part in (rows[:5], rows))
    before_kill, seconds, whole = 0, None, None

    def upload(client, content):
        client.json("POST", "history", content=content)
        return client.json("GET", "preferences")

    for _ in range(kills):
        with ThreadPoolExecutor(1) as pool, ServerProcess(home) as server:
            if not whole:
                upload(server.client, small)
                whole, seconds = timed(upload, server.client, large)
            server.client.delete("preferences").raise_for_status()
            earlier = upload(server.client, small)
            importing = pool.submit(server.client.post, "history", content=large)
            time.sleep(chance.uniform(0.1, 1) * seconds / 1000)
            server.kill()
            is_answered = not importing.exception() and importing.result().is_success
        with opened(home) as finder:
            check_whole(finder)
            stored = finder.history().list()
        require(stored in ([whole] if is_answered else [whole, earlier]), "An import is in part.")
        before_kill += stored == whole
    return f"{kills - before_kill} left out whole, {before_kill} stored whole"


def kill_setups(home, kills, chance):
    """Each kill comes while the new index is being written."""

    @contextmanager
    def setting_up():
        known = set((home / "index").glob("gen-*"))
        command = [*COMMAND, "setup", "--starter"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environment(home), cwd=home, **quiet) as process:
            while process.poll() is None and set((home / "index").glob("gen-*")) <= known:
                time.sleep(0.005)
            yield process

    with setting_up() as process:
        status, milliseconds = timed(process.wait)
    require(status == 0, "The set-up failed by itself.")
    unfinished, current = 0, home / "index" / "CURRENT"
    for _ in range(kills):
        before = current.read_text()
        with setting_up() as process:
            time.sleep(chance.uniform(0, 0.9) * milliseconds / 1000)
            process.kill()
        unfinished += current.read_text() == before
        with opened(home) as finder:
            check_whole(finder)
            require(finder.conversation("kept").send("a shark").error is None, "A turn failed.")
    with opened(home) as finder:
        require(len(finder.conversation("kept").turns()) == kills, "A turn is gone.")
        finder.setup(starter=True)
    require(len([*(home / "index").glob("gen-*")]) == 1, "Broken builds were left on the disk.")
    return f"the index opened every time: {unfinished} the old one, {kills - unfinished} the new"


_ADDING = """
from moviefinder import MovieFinder
mine = MovieFinder().own_films
rows = b"Title,Year,Plot\\nGlass Tide,2004,A walrus sings.\\nJaws,1975,Dad cried."
while True:
    print(flush=True)
    mine.remove(everything=True) if mine.list() else mine.add(("mine.csv", rows))
"""


def kill_own_films(home, kills, chance):
    """`add` and `remove` take turns until the kill, while this process opens and searches."""
    kept = 0
    for _ in range(kills):
        command = [sys.executable, "-c", _ADDING]
        with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            until = time.monotonic() + chance.uniform(0.1, 2)
            while time.monotonic() < until:
                with opened(home) as finder:
                    require(finder.search("a shark"), "A search found nothing.")
            require(process.poll() is None, "An add or a remove failed by itself.")
            process.kill()
        with opened(home) as finder:
            check_whole(finder)
            listed = finder.own_films.list()
            own, jaws = (each["film"] for each in finder.match("Glass Tide", "Jaws"))
        require(len(listed) == 2 * bool(own), "The index and the list of own films disagree.")
        require(jaws and jaws["film_id"].startswith("enwiki:"), "A catalogue film is gone.")
        kept += bool(own)
    return f"index and list agreed: {kept} times with the films, {kills - kept} without"


def _upgrade(home, done):
    """A new release's first use of a home. Each step is acknowledged by counting it."""
    with opened(home) as finder:
        done.value = 1
        finder.conversation("searching", user="ann").send("not the first one")
        done.value = 2
        finder.recommendations("ann").update_preference("Jaws", "liked")
        done.value = 3
        finder.own_films.add(("more.csv", b"Title,Year,Plot\nGlass Tide,2004,A seal sings."))
        done.value = 4


def kill_upgrades(home, kills, chance):
    """Half are of a released home, and half of one whose stores are made by their migrations."""
    context, seconds, reached = multiprocessing.get_context("forkserver"), {}, Counter()
    context.set_forkserver_preload([__name__, "moviefinder.conversations.conversation"])
    for number in range(-2, kills):  # The first two run to the end, to be timed.
        is_released, done = number % 2 == 0, context.Value("i", 0, lock=False)
        with tempfile.TemporaryDirectory() as folder:
            with tarfile.open(RELEASED_HOME) as archive:
                archive.extractall(folder, filter="data")
            if not is_released:
                for store in ("conversations", "checkpoints", "tastes"):
                    Path(folder, f"{store}.sqlite").unlink()
            process = context.Process(target=_upgrade, args=(folder, done))
            process.start()
            while process.is_alive() and not done.value:
                time.sleep(0.001)
            if number < 0:
                seconds[is_released] = timed(process.join)[1] / 1000
                require(done.value == 4, "The upgrade failed by itself.")
            else:
                process.join(chance.uniform(0, seconds[is_released]))
                process.kill()
                process.join()
                reached[done.value] += 1
            _check_upgraded(folder, is_released, done.value)
    steps = ("in the first turn", "in a mark", "in an add", "after them")
    return "all kept; " + ", ".join(f"{reached[n]} {step}" for n, step in enumerate(steps, 1))


def _check_upgraded(home, is_released, done):
    with opened(home) as finder:
        check_whole(finder)
        conversation = finder.conversation("searching", user="ann")
        require(len(conversation.turns()) >= 2 * is_released + (done > 1), "A turn is gone.")
        require(conversation.send("a shark").error is None, "A conversation cannot go on.")
        marked = {entry["title"] for entry in finder.history("ann").list()}
        wanted = ["Tusk Loaf", "Alien"] * is_released + ["Jaws"] * (done > 2)
        require(marked.issuperset(wanted), "A mark is gone.")
        own = [each["film"] for each in finder.match("Tusk Loaf", *["Glass Tide"] * (done > 3))]
        require(all(own), "An added film is gone.")


def swap_index(home, swaps, chance):
    """The same films are indexed again and again, so every reply must stay the same."""
    stop = threading.Event()
    with ServerProcess(home) as server, opened(home) as finder, ThreadPoolExecutor(1) as pool:
        _, expected = bare_loop(finder, scripts_of(8))
        talking = pool.submit(converse, server.client.url, expected, 8, stop)
        try:
            for _ in range(swaps):
                time.sleep(chance.uniform(0, 0.3))
                finder.setup(starter=True)
        finally:
            stop.set()
        latencies, errors = talking.result()
    require(not errors, f"While the index was swapped: {errors[:3]}")
    return f"{len(latencies)} turns of 8 conversations at once, no error"


def growth(home, turns):
    """Hold a long conversation, and return the bytes that each half of it adds."""
    script, sizes = [*scripts_of(1)[0], "new search"], []
    for count in (3 * len(script), turns // 2, turns - turns // 2):
        with opened(home) as finder:  # Closing folds SQLite's logs into the files.
            conversation = finder.conversation("long")
            done = len(conversation.turns())
            for text in itertools.islice(itertools.cycle(script), done, done + count):
                conversation.send(text)
        sizes.append(sum(path.stat().st_size for path in home.glob("c*.sqlite")))
    return sizes[1] - sizes[0], sizes[2] - sizes[1]


def slowdown(home):
    """CPU milliseconds a turn in the long conversation, and in fresh ones."""
    script = scripts_of(1)[0]
    with opened(home) as finder:
        long, times = finder.conversation("long"), {"long": [], "fresh": []}
        for _ in range(10):
            long.send("new search")
            for name, conversation in (("long", long), ("fresh", finder.conversation())):
                cpu = time.process_time()
                for text in script:
                    conversation.send(text)
                times[name].append(1000 * (time.process_time() - cpu) / len(script))
    return map(statistics.median, times.values())


@contextmanager
def starter_home():
    with tempfile.TemporaryDirectory() as folder:
        with opened(folder) as finder:
            finder.setup(starter=True)
        yield Path(folder)


def main(argv):
    parser = argparse.ArgumentParser(prog="benchmark faults", description=__doc__)
    parser.add_argument("--kills", type=int, default=60, help="of each kind, and as many swaps")
    parser.add_argument("--turns", type=int, default=200, help="of the long conversation")
    options, chance, rows = parser.parse_args(argv), random.Random(0), []
    for name, trial in {
        "kill -9 in mid turn": kill_turns,
        "kill -9 in mid import": kill_imports,
        "kill -9 in mid set-up": kill_setups,
        "kill -9 in mid add or remove": kill_own_films,
        "kill -9 in mid upgrade": kill_upgrades,
        "index swapped under load": swap_index,
    }.items():
        with starter_home() as home:
            rows.append((name, options.kills, trial(home, options.kills, chance)))
        print(*rows[-1], file=sys.stderr)
    print_table(("Fault", "Times", "Outcome"), rows)
    with starter_home() as home:
        (first, second), (late, fresh) = growth(home, options.turns), slowdown(home)
    print(f"After {options.turns} turns: {late:.1f} ms of CPU a turn; when fresh: {fresh:.1f} ms")
    print(f"Storage: the first half adds {first / 1000:.0f} kB, the second {second / 1000:.0f} kB")
    if late > MOST_SLOWDOWN * fresh or second > MOST_GROWTH * first:
        sys.exit("A target was missed.")
