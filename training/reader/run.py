"""Fine-tune all-MiniLM-L6-v2 to read messages, and write it as int8 ONNX. See the model card."""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from moviefinder.indexing.full_build import open_index
from moviefinder.language.transformer import Pieces
from moviefinder.search.mentions import is_famous_title
from moviefinder.settings import Settings
from moviefinder.understanding.tagger import HINTS, MARKS, WEIGHTS, encode
from training.examples import read_rows
from training.reader.labelled import Writer, acts_of, read_lines
from training.reader.real import RealMessages

BASE = "sentence-transformers/all-MiniLM-L6-v2"
DATASETS = Path(__file__).parents[2] / "datasets"
_UNKNOWN = -100
_PIECES_A_BATCH, _RATE, _HEAD_RATE, _WARM_UP = 600, 2e-4, 2e-3, 0.05


class Reader(torch.nn.Module):
    def __init__(self, acts: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, attention_probs_dropout_prob=0, hidden_dropout_prob=0.05
        )
        # Frozen, so that a word that training never met stays beside its kin.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.hints = torch.nn.Embedding(HINTS, size)
        torch.nn.init.zeros_(self.hints.weight)
        self.head = torch.nn.Linear(size, acts + 1 + len(MARKS))

    def forward(self, pieces, hints, mask=None):
        vectors = self.encoder.embeddings.word_embeddings(pieces) + 0.1 * self.hints(hints)
        states = self.encoder.embeddings(inputs_embeds=vectors)
        for layer in self.encoder.encoder.layer:
            states = layer(states, mask)
            states = states[0] if isinstance(states, tuple) else states
        scores = self.head(states)
        return (
            scores[..., : -1 - len(MARKS)],
            scores[..., -1 - len(MARKS)],
            scores[..., -len(MARKS) :],
        )


def tensors(sample, labels, pieces, is_title):
    """The inputs, and at each word's first piece its targets."""
    words, starts, ids, hints = encode(sample.text, sample.phase, sample.titles, is_title, pieces)
    allowed = torch.zeros(len(ids), len(labels), dtype=torch.bool)
    breaks, marks, before = [_UNKNOWN] * len(ids), [_UNKNOWN] * len(ids), None
    for word, start in zip(words, starts, strict=True):
        at = word.start()
        allowed[start, [labels[act] for act in sample.acts[at]]] = True
        if before is not None and None not in (sample.parts[at], sample.parts[before]):
            breaks[start] = int(sample.parts[at] != sample.parts[before])
        if mark := sample.marks[at]:
            goes_on = mark[0] != "none" and before is not None and sample.marks[before] == mark
            marks[start] = MARKS.index(mark[0]) + goes_on
        before = at
    needed = torch.zeros(len(labels), dtype=torch.bool)
    needed[[labels[act] for act in sample.needed]] = True
    return *map(torch.tensor, (ids, hints, breaks, marks)), allowed, needed


def batches(rows, chance):
    rows, groups = sorted(rows, key=lambda row: len(row[0]) + 3 * chance.random()), [[]]
    for row in rows:
        if (len(groups[-1]) + 1) * len(row[0]) > _PIECES_A_BATCH and len(groups[-1]) >= 12:
            groups.append([])
        groups[-1].append(row)
    chance.shuffle(groups)
    for group in groups:
        columns = zip(zip(*group, strict=True), (0, 0, _UNKNOWN, _UNKNOWN, 0, 0), strict=True)
        yield [torch.nn.utils.rnn.pad_sequence(column, True, pad) for column, pad in columns]


def loss_of(model, batch):
    ids, hints, breaks, marks, allowed, needed = batch
    acts, break_scores, mark_scores = model(ids, hints, (ids == 0)[:, None, None] * -1e4)
    acts, is_word = acts.log_softmax(-1), allowed.any(-1)
    # A little smoothing keeps the chances fit to be doubted.
    wrong = -0.98 * acts.masked_fill(~allowed, -1e4).logsumexp(-1) - 0.02 * acts.mean(-1)
    wrong = wrong + functional.cross_entropy(mark_scores.transpose(1, 2), marks, reduction="none")
    wrong = wrong + (breaks != _UNKNOWN) * functional.binary_cross_entropy_with_logits(
        break_scores, breaks.clamp(0).float(), reduction="none"
    )
    wanted = acts.masked_fill(~needed[:, None], -1e4).logsumexp(-1).masked_fill(~is_word, -1e4)
    missing = -wanted.topk(3).values.masked_fill(is_word.sum(1, True) < 3, 0).mean(1)
    return ((wrong * is_word).sum(1) / is_word.sum(1).clamp(1) + missing * needed.any(1) / 2).mean()


def train(epoch_rows, labels, epochs, chance):
    model = Reader(len(labels)).train()
    heads = [*model.head.parameters(), *model.hints.parameters()]
    body = [each for each in model.encoder.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    for epoch in range(epochs):
        started, losses, steps = time.monotonic(), [], list(batches(epoch_rows(), chance))
        for step, batch in enumerate(steps):
            done = (epoch + (step + 1) / len(steps)) / epochs
            for group, rate in zip(optimiser.param_groups, (_RATE, _HEAD_RATE), strict=True):
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimiser.zero_grad()
            (loss := loss_of(model, batch)).backward()
            torch.nn.utils.clip_grad_norm_([*body, *heads], 1)
            optimiser.step()
            losses.append(loss.item())
        mean, seconds = sum(losses) / len(losses), time.monotonic() - started
        print(f"epoch {epoch + 1}: loss {mean:.3f}, {seconds:.0f} s", flush=True)
    return model.eval()


def export(model, vocabulary, labels, path):
    ones, outputs = torch.ones(1, 9, dtype=torch.long), ["acts", "breaks", "marks"]
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "whole.onnx")
        torch.onnx.export(
            model,
            (ones, ones),
            whole,
            input_names=["pieces", "hints"],
            output_names=outputs,
            dynamic_axes={name: {1: "length"} for name in ("pieces", "hints", *outputs)},
            dynamo=False,
        )
        # Seven bits, as eight overflow on processors without VNNI.
        quantize_dynamic(
            whole, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )
    small = onnx.load(path)
    notes = {"vocabulary": json.dumps(vocabulary), "labels": json.dumps(labels)}
    onnx.helper.set_model_props(small, notes)
    onnx.save(small, path)


def main():
    parser = argparse.ArgumentParser(prog="scripts/train-reader", description=__doc__)
    for name in ("posts", "redial", "mit_movie"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    torch.manual_seed(0)
    chance, lines = random.Random(0), read_lines(DATASETS / "messages")
    known = AutoTokenizer.from_pretrained(BASE).get_vocab()
    vocabulary, labels = sorted(known, key=known.get), acts_of(lines)
    pieces, numbers = Pieces(vocabulary), {act: number for number, act in enumerate(labels)}
    plots = [row["text"] for row in read_rows(DATASETS / "short-train.jsonl", "text")]
    real = RealMessages(options.posts, options.redial, options.mit_movie)
    with open_index(Settings()) as index:
        films = sorted(index.catalog, key=lambda film: (-film.rating_count, film.film_id))
        writer = Writer([film for film in films if not film.adult], plots, chance)

        def epoch_rows():
            samples = writer.varied(lines) + real.drawn(writer, plots)
            samples += [writer.written("refinement", writer.lettered()) for _ in range(200)]
            for phase in ["discovery", "qa", "refinement", "ended", "recommendation"] * 80:
                samples.append(writer.written(phase, "[title {$T}]"))
            return [
                tensors(
                    each, numbers, pieces, is_famous_title(each.text, index.titles, index.ranker)
                )
                for each in samples
                if each.text.strip()
            ]

        model = train(epoch_rows, labels, options.epochs, chance)
    export(model, vocabulary, labels, options.output)


if __name__ == "__main__":
    main()
