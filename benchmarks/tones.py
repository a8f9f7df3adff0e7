"""How well tones are estimated for unlabelled films, and what young children are offered."""

import argparse
import itertools
from collections import Counter

import numpy as np

from benchmarks.common import keyless_settings, print_table
from moviefinder import MovieFinder
from moviefinder.indexing.full_build import open_index
from moviefinder.recommend.sources import open_signals
from moviefinder.recommend.tones import INTENSITIES, Tones, estimate

AUDIENCES = (
    *("for my 4 year old", "for a six-year-old", "my kids are five and seven", "for a toddler"),
    "I'm babysitting a 7 year old",
)
WISHES = (
    *("", "something funny", "an adventure", "action", "science fiction", "something scary"),
    *("about dinosaurs", "about robots", "about dogs", "from the 80s", "Japanese", "a war film"),
    *("a musical", "a western", "a mystery", "live action"),
)
LIKE = ("Jurassic Park", "Alien", "Predator", "The Dark Knight")


def estimates(settings):
    """Each fifth of the labelled films, by a head that was fitted on the rest."""
    tuning = settings.advanced.tones
    with open_index(settings) as index:
        audiences = open_signals(index).graph.audiences
        tones = Tones.of(index, audiences, tuning)
        rows, guessed = np.array([*tones.labelled]), tones.table.copy()
        for fold in range(5):
            rest = {row: tones.labelled[row] for row in rows.tolist() if row % 5 != fold}
            held = rows[rows % 5 == fold]
            guessed[:, held] = estimate(index, audiences, rest, tuning)[:, held]
    truth, guessed, first_mood = tones.table[:, rows], guessed[:, rows], 1 + len(INTENSITIES)
    has, said = (each[first_mood:] >= tuning.has_mood for each in (truth, guessed))
    passes = guessed[0] <= tuning.family_age
    return [
        [
            "Age: mean error in years",
            f"{abs(guessed[0] - tuning.doubt_years - truth[0]).mean():.1f}",
        ],
        [
            "Passed for age 8, but labelled over 9",
            f"{(truth[0, passes] > 9).sum()} of {passes.sum()}",
        ],
        ["Moods: precision, recall", f"{has[said].mean():.2f}, {said[has].mean():.2f}"],
    ]


def main(argv):
    argparse.ArgumentParser(prog="scripts/benchmark tones", description=__doc__).parse_args(argv)
    settings, offered = keyless_settings(), Counter()
    print_table(["Estimate", "Held out"], estimates(settings))
    asked = [f"something to watch {{}}, {wish}" for wish in WISHES]
    asked += [f"something like {title}, {{}}" for title in LIKE]
    with MovieFinder(settings) as finder:
        for audience, text in itertools.product(AUDIENCES, asked):
            chat = finder.conversation()
            reply = chat.send(text.format(audience).strip(", "))
            offered.update(f"{each['title']} ({each['year']})" for each in reply.candidates)
            chat.delete()
    print(f"To be read: the films in {len(AUDIENCES) * len(asked)} lists for ages 3 to 7.")
    print("; ".join(sorted(offered)))
