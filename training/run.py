"""Train all the weights, from the full catalogue and a file of posts with their answers."""

import argparse
import csv
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from moviefinder.catalog.film import Film
from moviefinder.catalog.storage import FilmName
from moviefinder.errors import InputError, MovieFinderError
from moviefinder.indexing.full_build import open_index
from moviefinder.search.analysis import Vocabulary
from moviefinder.search.documents import Documents, Floats
from moviefinder.search.ranker import Ranker
from moviefinder.search.weights import SHIPPED, Weights, unpack_names
from moviefinder.settings import Settings
from moviefinder.titles.table import TitleTable
from training import vocabulary as words
from training.encoder import Recipe
from training.examples import Example, read_examples, read_rows, shortened, varied
from training.first_stage import Material, train_first_stage
from training.heads import train_gate
from training.lists import blend_lists, joined, ranker_lists
from training.network import fit_blend, fit_network

logger = logging.getLogger(__name__)

_VARIED_SHARE = 0.7
_BLEND_EXAMPLES = 2000


@dataclass(frozen=True)
class Plan:
    words: int = 24000
    dimensions: int = 256
    models: tuple[str, ...] = (
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/all-mpnet-base-v2",
    )
    """Pretrained encoders whose view of each word is part of its starting vector."""
    folds: int = 5
    recipe: Recipe = field(default_factory=Recipe)
    seed: int = 0


def train(
    films: Sequence[Film],
    examples: Sequence[Example],
    off_topic: Sequence[str],
    asked: dict[str, int],
    plan: Plan,
    cache: Path | None = None,
) -> Weights:
    torch.manual_seed(plan.seed)
    chance = random.Random(plan.seed)
    material = _material(films, examples, asked, plan, cache)
    names = (
        FilmName(row, film.film_id, film.title, film.year, film.other_titles, film.rating_count)
        for row, film in enumerate(films)
    )
    titles = TitleTable.of(names)
    examples = chance.sample(list(examples), len(examples))

    # The first stage knows its own examples by heart, so the ranker sees only the others.
    lists, blend = [], None
    for fold in range(plan.folds):
        logger.info("Fold %d of %d", fold + 1, plan.folds)
        shown = [each for number, each in enumerate(examples) if number % plan.folds != fold]
        ranker = train_first_stage(material, shown, plan.recipe, plan.seed + fold)
        held = [_as_found(each, ranker, films) for each in examples[fold :: plan.folds]]
        posts = [each for each in held if each.is_post and chance.random() < _VARIED_SHARE]
        held += [varied(each, films, chance) for each in posts]
        held += [each for each in held if not each.is_post]  # Few, yet they are what people type.
        if blend is None:
            deep = blend_lists(ranker, material.counts, held[:_BLEND_EXAMPLES])
            blend = fit_blend(deep, ranker.weights.blend)
        ranker = replace(ranker, weights=replace(ranker.weights, blend=blend))
        lists.append(ranker_lists(ranker, titles, material.counts, held, vary=True))

    logger.info("The ranking network")
    network = fit_network(joined(lists))
    logger.info("The first stage, on all examples")
    weights = train_first_stage(material, examples, plan.recipe, plan.seed).weights
    descriptions = [each.text for each in examples]
    descriptions += [shortened(each.text, chance) for each in examples[::2] if each.is_post]
    gate = train_gate(descriptions, off_topic, material.start, material.vocabulary, chance)
    heads: dict[str, Any] = network | gate
    return replace(weights, blend=weights.blend if blend is None else blend, **heads)


def _as_found(example: Example, ranker: Ranker, films: Sequence[Film]) -> Example:
    """A film with no text is in the catalogue only if others rate it or have asked about it."""
    if example.row < 0:
        return example
    film = films[example.row]
    is_listed = (
        film.plot or film.lead or film.rating_count or ranker.profiles.slots[example.row] >= 0
    )
    return example if is_listed else replace(example, row=-1)


def _material(
    films: Sequence[Film],
    examples: Sequence[Example],
    asked: dict[str, int],
    plan: Plan,
    cache: Path | None,
) -> Material:
    logger.info("Words and their starting vectors")
    lexicon = words.choose_lexicon(films, (example.text for example in examples), plan.words)
    size = len(lexicon.stems)
    documents = Documents.of(films, Vocabulary(lexicon.stems))
    views: list[Floats] = [words.context_vectors(documents, size, plan.dimensions)]
    views += [words.model_vectors(lexicon.spellings, model, cache) for model in plan.models]
    start = np.pad(words.blend_vectors(views, plan.dimensions), ((0, 1), (0, 0)))
    return Material(films, documents, lexicon, start, asked)


def _asked_counts(path: Path | None) -> dict[str, int]:
    if path is None:
        shipped = Weights.load(SHIPPED)
        counts = zip(
            unpack_names(shipped.asked_ids), shipped.asked_counts[:, 0].tolist(), strict=True
        )
        return {film_id: count for film_id, count in counts if count}
    try:
        with path.open(encoding="utf-8-sig", newline="") as lines:
            return {
                row["film_id"]: int(row["posts"]) for row in csv.DictReader(lines, delimiter="\t")
            }
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot read {path} as a table of film_id and posts: {error!r}."
        ) from error


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="scripts/train", description=__doc__)
    parser.add_argument("posts", type=Path, help="JSON Lines of {id, text, answer}")
    parser.add_argument(
        "--asked", type=Path, help="a TSV of film_id and posts; default: as shipped"
    )
    parser.add_argument("--datasets", type=Path, default=Path("datasets"))
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--cache", type=Path, help="a folder for the pretrained word vectors")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logger.setLevel(logging.INFO)
    try:
        with open_index(Settings()) as index:
            if index.manifest.is_starter:
                raise InputError(
                    "Training needs the full catalogue. Run `moviefinder setup` first."
                )
            films = list(index.catalog)
        rows = {
            name: row for row, film in enumerate(films) for name in (*film.former_ids, film.film_id)
        }
        examples = read_examples(options.posts, rows)
        examples += read_examples(options.datasets / "short-train.jsonl", rows, is_post=False)
        others = read_rows(options.datasets / "off-topic.jsonl", "text", "split")
        off_topic = [row["text"] for row in others if row["split"] == "train"]
        asked, plan = _asked_counts(options.asked), Plan(seed=options.seed)
        train(films, examples, off_topic, asked, plan, options.cache).save(options.output)
    except MovieFinderError as error:
        parser.exit(1, f"Error: {error}\n")
    logger.info("Wrote %s. Run `moviefinder setup` to index with these weights.", options.output)


if __name__ == "__main__":
    main()
