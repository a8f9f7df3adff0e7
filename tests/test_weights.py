from pathlib import Path

import numpy as np

import moviefinder

PACKAGE = Path(moviefinder.__file__).parent


def test_the_shipped_weights_are_small_and_hold_no_pickle():
    archives, models = [*PACKAGE.rglob("*.npz")], [*PACKAGE.rglob("*.onnx")]
    assert {path.name for path in models} == {"reader.onnx", "scorer.onnx"}
    assert sum(path.stat().st_size for path in archives + models) < 60_000_000
    for path in archives:
        with np.load(path, allow_pickle=False) as arrays:
            assert all(array.dtype != object for array in arrays.values())
