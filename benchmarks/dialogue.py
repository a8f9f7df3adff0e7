"""Simulated conversations through the real graph, in text. No person took part."""

import argparse
import random
import re
from pathlib import Path

import numpy as np

from benchmarks.common import interval, keyless_settings, print_table, read_queries
from moviefinder.graph import build_graph
from moviefinder.indexing.full_build import open_index
from moviefinder.language.text import sentences
from moviefinder.search.analysis import stems
from moviefinder.search.documents import LANGUAGE_GROUPS, TRAITS, main_language, traits_of
from moviefinder.search.questions import ERA_STARTS, NOT_SURE, topics

TURNS = 5
UNSURE, WRONG = 0.2, 0.1


def truth(question, film):
    """The true options, from the question and the film's record alone."""
    [topic] = [topic for topic in topics().values() if topic.text == question["text"]]
    if topic.kind == "era":
        return [name for name, start in ERA_STARTS.items() if film.year and start <= film.year][-1:]
    if topic.kind == "element":
        told = set(stems(f"{film.title} {film.lead} {film.plot} {film.synopsis}"))
        return ["no" if told.isdisjoint(stems(" ".join(topic.cues))) else "yes"] * bool(
            film.plot or film.lead
        )
    if topic.kind == "trait":
        return {1: ["yes"], 0: ["no"], -1: []}[traits_of(film)[TRAITS.index(topic.cues[0])]]
    spoken = main_language(film)
    return [o for o in topic.options if o in film.genres or spoken in LANGUAGE_GROUPS.get(o, ())]


def answer(question, film, chance):
    true, luck = truth(question, film), chance.random()
    false = [option for option in question["options"] if option not in (*true, NOT_SURE)]
    if luck < UNSURE or not true:
        return NOT_SURE
    return chance.choice(false if luck < UNSURE + WRONG and false else true)


def in_thirds(text):
    parts = sentences(text)
    parts = parts if len(parts) >= 3 else re.split(r"\s+", text)
    return [" ".join(third) for third in np.array_split(parts, 3) if len(third)]


def converse(graph, parts, film, chance):
    """The turn at which the film is shown, or 0."""
    state, parts = {"messages": []}, list(parts)
    for turn in range(1, TURNS + 1):
        said = ["None of these."] * bool(state.get("candidates"))
        for label, question in zip("AB", state.get("questions", []), strict=False):
            said.append(f"{label}. {answer(question, film, chance)}.")
        said += [parts.pop(0)] if parts else []
        message = ("user", " ".join(said) or "Keep going.")
        state = graph.invoke({**state, "messages": [*state["messages"], message]})
        if any(each["film_id"] == film.film_id for each in state["candidates"]):
            return turn
    return 0


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark dialogue", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", help="run only the way whose name starts with this", default="")
    options = parser.parse_args(argv)
    with open_index(keyless_settings()) as index:
        posts = [(q["text"], index.catalog.get(q["answer"])) for q in read_queries(options.file)]
    posts = [(text, film) for text, film in posts if film]
    ways = {
        "paging alone": (0, lambda text: [text]),
        "two questions a turn": (2, lambda text: [text]),
        "two questions, post told in three messages": (2, in_thirds),
    }
    rows = []
    for name, (questions, split) in ways.items():
        if name.startswith(options.only):
            graph = build_graph(
                settings=keyless_settings(conversation={"questions_per_turn": questions})
            )
            chance = random.Random(options.seed)
            turns = np.array([converse(graph, split(text), film, chance) for text, film in posts])
            curve = [(turns > 0) & (turns <= turn) for turn in range(1, TURNS + 1)]
            rows.append(
                [name, *(f"{found.mean():.3f}" for found in curve[:-1]), interval(curve[-1])]
            )
    print(f"Share of {len(posts)} in-catalogue films shown by each turn\n")
    print_table(["Simulated user", *range(1, TURNS + 1)], rows)
