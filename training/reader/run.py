"""Fine-tune all-MiniLM-L6-v2 to read messages, and write it as int8 ONNX. See the model card."""

import argparse
import random
from pathlib import Path

import torch
from torch.nn import functional
from transformers import AutoModel

from moviefinder.indexing.full_build import open_index
from moviefinder.language.transformer import Pieces
from moviefinder.recommend import tones
from moviefinder.search.engine import Engine
from moviefinder.settings import Settings
from moviefinder.understanding.tagger import HINTS, MARKS, WEIGHTS, encode
from training import fine_tuning
from training.examples import read_rows
from training.fine_tuning import DATASETS
from training.reader.labelled import Writer, acts_of, read_lines, senses_of
from training.reader.real import RealMessages

BASE = "sentence-transformers/all-MiniLM-L6-v2"
_UNKNOWN = -100
_PIECES_A_BATCH, _RATE = 600, 2e-4


class Reader(torch.nn.Module):
    def __init__(self, acts: int, senses: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, **fine_tuning.ENCODER_OPTIONS
        )
        # Frozen, so that a word that training never met stays beside its kin.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.hints = fine_tuning.hint_vectors(HINTS, size)
        self.sizes = [acts, 1, len(MARKS), senses]
        self.head = torch.nn.Linear(size, sum(self.sizes))

    def forward(self, pieces, hints, mask=None):
        vectors = self.encoder.embeddings.word_embeddings(pieces) + 0.1 * self.hints(hints)
        states = self.encoder.embeddings(inputs_embeds=vectors)
        for layer in self.encoder.encoder.layer:
            states = layer(states, mask)
        acts, breaks, marks, senses = self.head(states).split(self.sizes, -1)
        return acts, breaks[..., 0], marks, senses


def tensors(sample, labels, senses, pieces, is_title):
    """The inputs, and at each word's first piece its targets."""
    words, starts, ids, hints = encode(sample.text, sample.phase, sample.titles, is_title, pieces)
    allowed = torch.zeros(len(ids), len(labels), dtype=torch.bool)
    breaks, marks, before = [_UNKNOWN] * len(ids), [_UNKNOWN] * len(ids), None
    sensed = [_UNKNOWN] * len(ids)
    for word, start in zip(words, starts, strict=True):
        at = word.start()
        sensed[start] = senses.index(sample.senses[at]) if sample.senses[at] else _UNKNOWN
        allowed[start, [labels[act] for act in sample.acts[at]]] = True
        if before is not None and None not in (sample.parts[at], sample.parts[before]):
            breaks[start] = int(sample.parts[at] != sample.parts[before])
        if mark := sample.marks[at]:
            goes_on = mark[0] != "none" and before is not None and sample.marks[before] == mark
            marks[start] = MARKS.index(mark[0]) + goes_on
        before = at
    needed = torch.zeros(len(labels), dtype=torch.bool)
    needed[[labels[act] for act in sample.needed]] = True
    return *map(torch.tensor, (ids, hints, breaks, marks, sensed)), allowed, needed


def batches(rows, chance):
    rows, groups = sorted(rows, key=lambda row: len(row[0]) + 3 * chance.random()), [[]]
    for row in rows:
        if (len(groups[-1]) + 1) * len(row[0]) > _PIECES_A_BATCH and len(groups[-1]) >= 12:
            groups.append([])
        groups[-1].append(row)
    chance.shuffle(groups)
    for group in groups:
        columns = zip(zip(*group, strict=True), (0, 0, *[_UNKNOWN] * 3, 0, 0), strict=True)
        yield [torch.nn.utils.rnn.pad_sequence(column, True, pad) for column, pad in columns]


def loss_of(model, batch):
    ids, hints, breaks, marks, senses, allowed, needed = batch
    acts, break_scores, mark_scores, sense_scores = fine_tuning.outputs_of(model, ids, hints)
    acts, is_word = acts.log_softmax(-1), allowed.any(-1)
    # A little smoothing keeps the chances fit to be doubted.
    wrong = -0.98 * acts.masked_fill(~allowed, -1e4).logsumexp(-1) - 0.02 * acts.mean(-1)
    for scores, right in ((mark_scores, marks), (sense_scores, senses)):
        wrong = wrong + 2 * functional.cross_entropy(scores.mT, right, reduction="none")
    wrong = wrong + (breaks != _UNKNOWN) * functional.binary_cross_entropy_with_logits(
        break_scores, breaks.clamp(0).float(), reduction="none"
    )
    wanted = acts.masked_fill(~needed[:, None], -1e4).logsumexp(-1).masked_fill(~is_word, -1e4)
    missing = -wanted.topk(3).values.masked_fill(is_word.sum(1, True) < 3, 0).mean(1)
    return ((wrong * is_word).sum(1) / is_word.sum(1).clamp(1) + missing * needed.any(1) / 2).mean()


def main():
    parser = argparse.ArgumentParser(prog="scripts/train-reader", description=__doc__)
    for name in ("posts", "redial", "mit_movie"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(0)
    chance, lines = random.Random(0), read_lines(DATASETS / "messages")
    vocabulary, labels = fine_tuning.vocabulary_of(BASE), acts_of(lines)
    pieces, numbers = Pieces(vocabulary), {act: number for number, act in enumerate(labels)}
    senses = senses_of(lines)
    subjects = [subject for row in tones.labels().values() for subject in row.subjects]
    plots = [row["text"] for row in read_rows(DATASETS / "short-train.jsonl", "text")]
    real = RealMessages(options.posts, options.redial, options.mit_movie)
    with open_index(settings := Settings()) as index:
        engine = Engine(index, settings)
        films = sorted(index.catalog, key=lambda film: (-film.rating_count, film.film_id))
        writer = Writer([film for film in films if not film.adult], plots, subjects, chance)

        def epoch_batches():
            twice = [line for line in lines if "~" in line[1] and chance.random() < 0.5]
            samples = writer.varied(lines + twice) + real.drawn(writer, plots)
            samples += [writer.written("refinement", writer.lettered()) for _ in range(200)]
            for phase in ["discovery", "qa", "refinement", "ended", "recommendation"] * 80:
                samples.append(writer.written(phase, "[title {$T}]"))
            rows = [
                tensors(each, numbers, senses, pieces, engine.is_famous_title(each.text))
                for each in samples
                if each.text.strip()
            ]
            return batches(rows, chance)

        model = fine_tuning.fit(
            Reader(len(labels), len(senses)), epoch_batches, loss_of, options.epochs, _RATE
        )
    notes = {"vocabulary": vocabulary, "labels": labels, "senses": senses}
    fine_tuning.export(model, ["acts", "breaks", "marks", "senses"], notes, options.output)


if __name__ == "__main__":
    main()
