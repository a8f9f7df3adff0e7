"""Train everything that comes before the ranking network, on one set of examples."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from moviefinder.catalog.film import Film
from moviefinder.catalog.written import note_on
from moviefinder.search.analysis import Vocabulary
from moviefinder.search.documents import Documents, Floats
from moviefinder.search.profiles import Profiles, appeal_facts, recalled_vectors
from moviefinder.search.ranker import Ranker
from moviefinder.search.reading import unit
from moviefinder.search.weights import Weights, pack_names
from training.encoder import (
    Recipe,
    count_terms,
    damped,
    film_counts,
    term_weights,
    train_table,
)
from training.examples import Example, varied
from training.heads import train_appeal, train_side
from training.vocabulary import Lexicon, nearest_words

_STARTING_BLEND = (11, 0, 9, 3, 0.8, 0.2, -1, 0.4, 0, 0.3, 0.4, -0.6, 0.7)


@dataclass(frozen=True)
class Material:
    """What stays the same from one fold to the next."""

    films: Sequence[Film]
    documents: Documents
    lexicon: Lexicon
    start: Floats
    """The untrained word vectors, with a zero row for unknown words."""
    asked: Mapping[str, int]

    @cached_property
    def notes(self) -> list[Example]:
        texts = enumerate(map(note_on, self.films))
        return [Example(text, row, is_post=False) for row, text in texts if text]

    @cached_property
    def plain_counts(self) -> Any:
        """Without the notes, so that a note teaches which words of a plot stand for its own."""
        rows = [each.row for each in self.notes]
        plain = Documents.of((self.films[row] for row in rows), self.vocabulary, notes=False)
        counts = sp.vstack([self.counts, film_counts(plain, len(self.vocabulary))], "csr")
        order = np.arange(len(self.films))
        order[rows] = len(self.films) + np.arange(len(rows))
        return counts[order]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.lexicon.stems)

    @cached_property
    def counts(self) -> Any:
        return film_counts(self.documents, len(self.vocabulary))

    @cached_property
    def neighbours(self) -> dict[str, Any]:
        return nearest_words(self.start, self.lexicon.lower_case)


def train_first_stage(
    material: Material, examples: Sequence[Example], recipe: Recipe, seed: int
) -> Ranker:
    """A ranker with a starting blend and no network yet."""
    vocabulary, documents, counts = material.vocabulary, material.documents, material.counts
    examples = [example for example in examples if example.row >= 0]
    used = count_terms([vocabulary.typed_terms(each.text) for each in examples], len(vocabulary))
    rows = np.array([example.row for example in examples])
    asked = np.array([material.asked.get(film.film_id, 0) for film in material.films], np.float32)

    share: Any = (np.bincount(counts.indices, minlength=counts.shape[1]) + 1) / len(documents)
    idf = np.log(1 / share).clip(0.3).astype(np.float32)
    idf[-1] = idf.max()
    lower_case = np.append(material.lexicon.lower_case, np.float32(0))
    term_weight = term_weights(used, counts[rows], share, lower_case)
    gains = np.sqrt((term_weight + 0.15) * idf) * (0.4 + 0.6 * lower_case)
    starting_gains, bags = (gains, idf * (0.25 + 0.75 * lower_case)), damped(counts)
    popularity: Any = asked + 0.02 * np.log1p(documents.ratings[:, 1]) + 0.2
    plain, notes, runs = damped(material.plain_counts), material.notes, []
    for run in range(recipe.runs):  # Each run learns from its own share of the notes.
        pairs = [*examples, *notes[run :: recipe.runs]]
        lesson = (material.start, starting_gains, pairs, plain, popularity, vocabulary, recipe)
        runs.append(train_table(*lesson, 100 * seed + run))
    table, query_gain, film_gain = (np.mean(parts, 0) for parts in zip(*runs, strict=True))
    table[-1] = 0
    scale = np.abs(table).max(1).clip(1e-6) / 127
    table = np.rint(table / scale[:, None]).astype(np.int8)
    vectors = unit(bags @ (table * (film_gain * scale)[:, None]))

    chance = random.Random(seed)
    short = [varied(each, material.films, chance) for each in examples[::2] if each.is_post]
    remembered = [*examples, *notes]
    noted = count_terms([vocabulary.terms(each.text) for each in notes], len(vocabulary))
    used = sp.vstack([used, noted], "csr")
    untrained: dict[str, Any] = {field.name: np.zeros(0, np.float32) for field in fields(Weights)}
    weights = replace(
        Weights(**untrained),
        stems=pack_names(vocabulary.stems),
        table=table,
        query_gain=query_gain * scale,
        film_gain=film_gain * scale,
        term_weight=term_weight,
        idf=idf,
        lower_case=lower_case,
        appeal=train_appeal(np.hstack([vectors, appeal_facts(documents, slice(None))]), asked),
        blend=np.array(_STARTING_BLEND, np.float32),
        **material.neighbours,
        **train_side([*examples, *short], documents, material.start, vocabulary),
        **_recollections(material, remembered, used[:, :-1].sign().multiply(term_weight[:-1] > 0)),
    )
    profiles = Profiles.of([film.film_id for film in material.films], documents, weights, vectors)
    return Ranker(weights, documents, profiles, recalled_vectors(weights), has_ratings=True)


def _recollections(material: Material, examples: Sequence[Example], used: Any) -> dict[str, Any]:
    """For each film, how often it is asked about and in which words."""
    answers = [material.films[example.row].film_id for example in examples]
    posts = Counter(name for name, each in zip(answers, examples, strict=True) if each.is_post)
    listed = {film.film_id for film in material.films} & material.asked.keys()
    film_ids = sorted(listed | {*answers})
    slots = {film_id: slot for slot, film_id in enumerate(film_ids)}
    owners = ([slots[name] for name in answers], np.arange(len(examples)))
    totals = sp.csr_matrix((np.ones(len(examples)), owners), (len(slots), len(examples))) @ used
    totals.eliminate_zeros()
    totals.sort_indices()
    counts = [(material.asked.get(film_id, 0), posts[film_id]) for film_id in film_ids]
    return {
        "asked_ids": pack_names(film_ids),
        "asked_counts": np.array(counts, np.uint16),
        "recalled_bounds": totals.indptr.astype(np.int32),
        "recalled_terms": totals.indices.astype(np.uint16),
        "recalled_counts": totals.data.clip(max=255).astype(np.uint8),
    }
