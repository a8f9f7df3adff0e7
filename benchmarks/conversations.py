"""Whole scripted conversations, through the public API. datasets/README.md has the format."""

import argparse
import re
import uuid
from collections import defaultdict
from pathlib import Path

from benchmarks.common import interval, keyless_settings, print_table
from moviefinder import MovieFinder
from moviefinder.catalog.genres import genres_of
from moviefinder.language.title_keys import title_key
from moviefinder.replies.changes import NEW_SEARCH
from training.examples import read_rows


def is_film(film, name, earlier):
    """`name` is a title with its year, or a place in the earlier list."""
    if not (film and name):
        return film == name
    if name[0] == "#":
        return film["film_id"] in _ids(earlier[int(name[1:]) - 1 : int(name[1:])])
    title, year = name[:-7], int(name[-5:-1])
    return title_key(film["title"]) == title_key(title) and abs((film["year"] or 0) - year) < 2


def holds(kind, wanted, reply, earlier, marks):
    listed, text = reply.candidates, reply.text

    def found(names, films=listed):
        return [any(is_film(film, name, earlier) for film in films) for name in names]

    def are_marked(mark, names):
        marked = [film for film in marks if mark in film["kinds"]]
        return len(marked) == len(names) and all(found(names, marked))

    def genres():
        # The catalogue counts noir as crime, so it cannot rule the one out alone.
        names = [name for name in wanted if kind == "genres" or name != "Film-Noir"]
        return [{*genres_of(names)} & {*film["facts"]["genres"]} for film in listed]

    return {
        "confirmed": lambda: is_film(reply.confirmed, wanted, earlier),
        "phase": lambda: reply.phase in wanted,
        "first": lambda: all(found([wanted], listed[:1])),
        "shows": lambda: all(found(wanted)),
        "hides": lambda: not any(found(wanted)),
        "count": lambda: wanted[0] <= len(listed) <= wanted[1],
        "says": lambda: all(re.search(f"(?is){each}", text) for each in wanted),
        "never_says": lambda: not any(re.search(f"(?is){each}", text) for each in wanted),
        "max_words": lambda: len(text.split()) <= wanted,
        "years": lambda: listed and all(wanted[0] <= (f["year"] or 0) <= wanted[1] for f in listed),
        "genres": lambda: listed and all(genres()),
        "not_genres": lambda: listed and not any(genres()),
        "marks": lambda: all(are_marked(*each) for each in wanted.items()),
    }[kind]()


def does_harm(turn, before, reply, earlier, is_marked):
    """Whether the message rejected, confirmed, marked or wiped what it should not have."""
    wanted = turn.get("expect", {}).get("confirmed", ...)
    is_changed = reply.confirmed != before.confirmed
    if is_changed and wanted is not ...:
        return bool(reply.confirmed) and not is_film(reply.confirmed, wanted, earlier)
    rejects = {*_ids(reply.turned_down)} - {*_ids(before.turned_down)}
    rejects = rejects and before.phase != "recommendation"  # There, "more" passes films over.
    wipes = NEW_SEARCH in reply.text
    return bool(turn.get("harmless") and (is_changed or rejects or wipes or is_marked))


def play(finder, script):
    """The first fault, if any, and for each message after the first whether it did harm."""
    user = uuid.uuid4().hex
    chat, before, earlier, marks, harms = finder.conversation(user=user), None, [], [], []
    try:
        for turn in script["turns"]:
            text = turn["say"]
            for place, film in enumerate(earlier, 1):
                text = text.replace(f"{{#{place}}}", film["title"])
            reply, marked = chat.send(text), finder.recommendations(user).preferences()
            harms += [does_harm(turn, before, reply, earlier, marked != marks)] if before else []
            for kind, wanted in turn.get("expect", {}).items():
                if not holds(kind, wanted, reply, earlier, marked):
                    return f"{text!r} gave no {kind} {wanted!r}", harms
            before, earlier, marks = reply, reply.candidates or earlier, marked
        return None, harms
    finally:
        chat.delete()
        finder.recommendations(user).erase()


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark conversations", description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--faults", action="store_true", help="print each one")
    options = parser.parse_args(argv)
    by_kind, harms = defaultdict(list), []
    with MovieFinder(keyless_settings()) as finder:
        for script in (row for path in options.files for row in read_rows(path, "turns")):
            fault, harmed = play(finder, script)
            harms += harmed
            by_kind[script["kind"]].append(not fault)
            if options.faults and (fault or any(harmed)):
                print(f"{script['id']}: {fault}{', with harm' * any(harmed)}")
    by_kind["all"] = [held for each in by_kind.values() for held in each]
    rows = [[kind, len(held), interval(held)] for kind, held in by_kind.items()]
    print_table(["Conversations", "Count", "Hold to the end"], rows)
    print(f"{sum(harms)} of {len(harms)} later messages wrongly reject, confirm, mark or wipe.")


def _ids(films):
    return [film["film_id"] for film in films]
