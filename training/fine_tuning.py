"""What the two small transformers share: the training loop, and the way to int8 ONNX."""

import json
import tempfile
import time
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoTokenizer

DATASETS = Path(__file__).parents[1] / "datasets"
# The fused kind of attention is slow on short inputs.
ENCODER_OPTIONS = {
    "attn_implementation": "eager",
    "attention_probs_dropout_prob": 0,
    "hidden_dropout_prob": 0.05,
}
_HEAD_RATE, _WARM_UP = 2e-3, 0.05


def vocabulary_of(base: str) -> list[str]:
    known = AutoTokenizer.from_pretrained(base).get_vocab()
    return sorted(known, key=known.get)


def hint_vectors(count: int, size: int) -> torch.nn.Embedding:
    hints = torch.nn.Embedding(count, size)
    torch.nn.init.zeros_(hints.weight)
    return hints


def outputs_of(model, pieces, hints):
    """For a padded batch. Half precision is twice as fast where the processor has it."""
    with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
        outputs = model(pieces, hints, (pieces == 0)[:, None, None] * -1e4)
    return [each.float() for each in outputs]


def fit(model, epoch_batches, loss_of, epochs: int, rate: float):
    """The model's `head` and `hints` are new, and learn faster than the rest."""
    model.train()
    heads = [*model.head.parameters(), *model.hints.parameters()]
    body = [p for p in model.parameters() if p.requires_grad and all(p is not h for h in heads)]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    for epoch in range(epochs):
        started, losses, steps = time.monotonic(), [], list(epoch_batches())
        for step, batch in enumerate(steps):
            done = (epoch + (step + 1) / len(steps)) / epochs
            for group, most in zip(optimiser.param_groups, (rate, _HEAD_RATE), strict=True):
                group["lr"] = most * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimiser.zero_grad()
            (loss := loss_of(model, batch)).backward()
            torch.nn.utils.clip_grad_norm_([*body, *heads], 1)
            optimiser.step()
            losses.append(loss.item())
            if (step + 1) % 200 == 0 or step + 1 == len(steps):
                mean, seconds = sum(losses[-200:]) / len(losses[-200:]), time.monotonic() - started
                place = f"epoch {epoch + 1}, step {step + 1} of {len(steps)}"
                print(f"{place}: loss {mean:.3f}, {seconds:.0f} s", flush=True)
    return model.eval()


def export(model, outputs: list[str], notes: dict[str, list[str]], path: Path) -> None:
    ones = torch.ones(1, 9, dtype=torch.long)
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder, "whole.onnx")
        torch.onnx.export(
            model,
            (ones, ones.clone()),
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
    onnx.helper.set_model_props(small, {name: json.dumps(each) for name, each in notes.items()})
    onnx.save(small, path)
