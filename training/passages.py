"""Fine-tune ms-marco-MiniLM-L6-v2 to find the sentence, and the words, that answer a question."""

import argparse
import random
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from moviefinder.answers.scorer import HINTS, WEIGHTS, Sentence, encode, sentences_of
from moviefinder.indexing.full_build import open_index
from moviefinder.language.transformer import Pieces
from moviefinder.search.passages import TextScorer
from moviefinder.search.reading import read
from moviefinder.settings import Settings
from training import fine_tuning
from training.questions import read_questions

BASE = "cross-encoder/ms-marco-MiniLM-L6-v2"
_RATE, _FROZEN_LAYERS, _SENTENCES, _QUESTIONS_A_BATCH, _UNKNOWN = 8e-5, 1, 5, 6, -100


class Scorer(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        whole = AutoModelForSequenceClassification.from_pretrained(
            BASE, **fine_tuning.ENCODER_OPTIONS
        )
        self.encoder, self.relevance = whole.bert, whole.classifier
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.hints, self.head = fine_tuning.hint_vectors(HINTS, size), torch.nn.Linear(size, 2)

    def forward(self, pieces, hints, mask=None):
        states = self.encoder.embeddings(pieces, token_type_ids=(hints > 0).long())
        for number, layer in enumerate(self.encoder.encoder.layer):
            states = states + 0.3 * self.hints(hints) if number == _FROZEN_LAYERS else states
            states = layer(states, mask)
        # The base model's scores run from -12 to 10.
        return 0.5 * self.relevance(self.encoder.pooler(states)), self.head(states)


class Row(NamedTuple):
    pieces: torch.Tensor
    hints: torch.Tensor
    is_right: bool
    span: tuple[int, int]


def rows_of(asked, lines: list[Sentence], shares: list[float], pieces, chance) -> list[Row]:
    """One right sentence, if there is one, among wrong ones: alike in words, next, and any."""
    right = [n for n, line in enumerate(lines) if line.name in asked.sentences]
    wrong = sorted(set(range(len(lines))) - {*right}, key=lambda n: -shares[n])
    chosen = [n for n in right if lines[n].name == asked.sentences[0]]
    chosen += chance.sample(wrong[:4], min(len(wrong), 2 if right else 3))
    chosen += [n + 1 for n in chosen[:1] if right and n + 1 in wrong and chance.random() < 0.5]
    chosen = [*dict.fromkeys(chosen + chance.sample(wrong, len(wrong)))][:_SENTENCES]
    rows = []
    for number in chosen:
        line, span = lines[number], (_UNKNOWN, _UNKNOWN)
        words, starts, ids, hints = encode(asked.question, line, pieces)
        if number in right:
            at = line.text.find(asked.answer) if asked.answer else -1
            inside = [
                start
                for word, start in zip(words, starts, strict=True)
                if at >= 0 and at <= word.start() < at + len(asked.answer)
            ]
            span = (inside[0], inside[-1]) if inside else (0, 0)
        rows.append(Row(torch.tensor(ids), torch.tensor(hints), number in right, span))
    return rows


def loss_of(model, groups: list[list[Row]]):
    rows = [row for group in groups for row in group]
    order = sorted(range(len(rows)), key=lambda n: len(rows[n].pieces))
    scores, spans = torch.zeros(len(rows)), torch.zeros(())
    for first in range(0, len(order), 10):  # Rows of like length need little padding.
        some = order[first : first + 10]
        pieces, hints = (
            torch.nn.utils.rnn.pad_sequence([rows[n][column] for n in some], True)
            for column in (0, 1)
        )
        relevance, ends = fine_tuning.outputs_of(model, pieces, hints)
        scores[some] = relevance[:, 0]
        ends = ends.masked_fill((pieces == 0)[..., None], -1e4)
        targets = torch.tensor([rows[n].span for n in some])
        spans = spans + functional.cross_entropy(ends, targets, reduction="sum")
    is_right = torch.tensor([row.is_right for row in rows], dtype=torch.float)
    alone = functional.binary_cross_entropy_with_logits(scores, is_right, reduction="sum")
    among = sum(
        each.logsumexp(0) - each[0]
        for each, group in zip(scores.split([*map(len, groups)]), groups, strict=True)
        if group[0].is_right
    )
    return (alone + among + spans / 2) / len(groups)


def main():
    parser = argparse.ArgumentParser(prog="scripts/train-scorer", description=__doc__)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options, settings = parser.parse_args(), Settings()
    torch.manual_seed(0)
    chance, vocabulary = random.Random(0), fine_tuning.vocabulary_of(BASE)
    pieces, tuning, examples = Pieces(vocabulary), settings.advanced.passages, []
    with open_index(settings) as index:
        weights = index.ranker.weights
        for asked in read_questions(*sorted((fine_tuning.DATASETS / "questions").glob("train-*"))):
            lines = sentences_of(index.catalog.get(asked.film_id), tuning)
            reading = read(asked.question, weights, by_rarity=True)
            shares = TextScorer(reading, weights, tuning).shares([line.text for line in lines])
            examples.append((asked, lines, shares))

    def epoch_batches():
        chance.shuffle(examples)
        for first in range(0, len(examples), _QUESTIONS_A_BATCH):
            some = examples[first : first + _QUESTIONS_A_BATCH]
            yield [rows_of(*each, pieces, chance) for each in some]

    model = fine_tuning.fit(Scorer(), epoch_batches, loss_of, options.epochs, _RATE)
    fine_tuning.export(model, ["relevance", "ends"], {"vocabulary": vocabulary}, options.output)


if __name__ == "__main__":
    main()
