"""Keyless answers to model-written questions, asked in the chat about a confirmed film."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import keyless_settings, print_table, timed
from moviefinder.answers.plot import NEAREST
from moviefinder.answers.scorer import sentences_of
from moviefinder.graph import compile_graph
from moviefinder.search.candidates import candidate_of
from moviefinder.services import Services
from training.questions import read_questions

HELD_OUT = Path(__file__).parents[1] / "datasets/questions/held-out.tsv"
VERDICTS = ("right", "wrong", "hedged, right", "hedged, wrong", "abstained")
FAMOUS = 1000  # MovieLens ratings


def verdict(asked, text, lines):
    """Right, if it has the answering words, or most of an answering sentence."""
    is_hedged = NEAREST in text
    if "My sources don't say" in text and not is_hedged:
        return "abstained"
    sentences = [line.text for line in lines if line.name in asked.sentences]
    parts = [part for each in sentences for part in (each[:60], each[-60:])]
    is_right = any(part.lower() in text.lower() for part in filter(None, [asked.answer, *parts]))
    return "hedged, " * is_hedged + ("right" if is_right else "wrong")


def main(argv):
    parser = argparse.ArgumentParser(prog="scripts/benchmark answers", description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=HELD_OUT)
    questions, services = read_questions(parser.parse_args(argv).file), Services(keyless_settings())
    graph, counts, times, lengths = compile_graph(services), defaultdict(Counter), [], []
    endings = leaks = 0
    for asked in questions:
        film = services.film(asked.film_id)
        lines = sentences_of(film, services.settings.advanced.passages)
        start = {"phase": "qa", "confirmed": candidate_of(film, 1), "clues": [film.title]}
        start["messages"] = [("user", asked.question)]
        state, milliseconds = timed(graph.invoke, start)
        times.append(milliseconds)
        if state["messages"][-1].text.endswith("Shall I tell you?"):
            state = graph.invoke({**state, "messages": [("user", "yes")]})
        text = state["messages"][-1].text
        lengths += [len(text.split())] * (not text.startswith("Spoilers"))
        fame = "famous" if film.rating_count >= FAMOUS else "obscure"
        group = f"Answerable, {fame} film" if asked.sentences else "Unanswerable"
        counts[group][verdict(asked, text, lines)] += 1
        last = [line for line in lines if line.place == "ending"]
        if any(line.name in asked.sentences for line in last):
            guarded = graph.invoke({**start, "no_spoilers": True})["messages"][-1].text
            endings += 1
            leaks += any(line.text[:40] in guarded for line in last)
    services.close()
    rows = [
        [group, count.total(), *(f"{count[each] / count.total():.0%}" for each in VERDICTS)]
        for group, count in sorted(counts.items())
    ]
    print_table(["Questions", "Count", *map(str.capitalize, VERDICTS)], rows)
    print(f"After a wish for no spoilers, {leaks} of {endings} questions on endings got one.")
    print(f"Words, the source included: {np.median(lengths):.0f} (median), {max(lengths)} (most).")
    print(f"A turn takes {np.median(times):.0f} ms (median), {np.percentile(times, 95):.0f} (P95).")
