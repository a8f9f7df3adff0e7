"""Fit what each source's labels say of a film's genres, with MovieLens's as the truth."""

import argparse
import json
from collections import defaultdict

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from moviefinder.catalog.genres import GENRES, genres_of
from moviefinder.catalog.joining import join
from moviefinder.catalog.weighing import WEIGHTS, evidence_of
from moviefinder.settings import Settings

AUDITED = 2000
"""The most rated films are left out, for the benchmark."""


def downloaded(settings: Settings) -> dict:
    return {each.name: sorted(each.iterdir()) for each in (settings.home / "downloads").iterdir()}


def fit(drafts) -> dict[str, dict[str, float]]:
    rated = [draft for draft in drafts if draft.of("movielens").tags]
    rated = sorted(rated, key=lambda draft: -draft.of("movielens").rating_count)[AUDITED:]
    counter = CountVectorizer(analyzer=evidence_of, min_df=8)
    table, names = counter.fit_transform(rated), counter.get_feature_names_out()
    truths = [genres_of(draft.of("movielens").tags) for draft in rated]
    # Better known films are labelled more fully, and shown more often.
    counts = np.log1p([draft.of("movielens").rating_count for draft in rated]) + 1
    weights = defaultdict(dict)
    for genre in (each for each in GENRES if any(each in truth for truth in truths)):
        model = LogisticRegression(
            l1_ratio=1, C=0.25, solver="liblinear", fit_intercept=False, random_state=0
        )
        model.fit(table, [genre in truth for truth in truths], counts / counts.mean())
        for name, weight in zip(names, model.coef_[0].round(2).tolist(), strict=True):
            weights[name] |= {genre: weight} if abs(weight) >= 0.05 else {}
    return {name: row for name, row in sorted(weights.items()) if row}


def write(weights) -> None:
    rows = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    argparse.ArgumentParser(prog="scripts/train-genres", description=__doc__).parse_args()
    write(fit(join(downloaded(Settings()), ())))
