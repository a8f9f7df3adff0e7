"""Run a small BERT model from one ONNX file, which also holds its vocabulary and its labels."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from moviefinder.errors import StorageError

_LONGEST_WORD = 40


class Pieces:
    """Turns words into the model's numbers."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.ids = {piece: number for number, piece in enumerate(vocabulary)}
        self._model = WordPiece(self.ids, unk_token="[UNK]")
        self._normaliser, self._splitter = BertNormalizer(), BertPreTokenizer()

    def of_word(self, word: str) -> list[int]:
        plain = self._normaliser.normalize_str(word[:_LONGEST_WORD])
        parts = self._splitter.pre_tokenize_str(plain)
        found = [piece.id for part, _ in parts for piece in self._model.tokenize(part)]
        return found or [self.ids["[UNK]"]]


class Transformer:
    """Safe to share between threads."""

    LONGEST = 512

    def __init__(self, path: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime  # A search alone need not load it.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # More would only spin, on inputs this short.
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise StorageError(f"Cannot load {path}. Install moviefinder again.") from error
        notes = self._session.get_modelmeta().custom_metadata_map
        self.pieces = Pieces(json.loads(notes["vocabulary"]))
        self.names: dict[str, list[str]] = {
            name: json.loads(notes[name]) for name in ("labels", "senses") if name in notes
        }
        """Of the classes of its outputs."""

    def run(self, inputs: Mapping[str, Sequence[int]]) -> list[NDArray[np.float32]]:
        """Each output, for one sequence."""
        batch: dict[str, Any] = {name: np.array([row], np.int64) for name, row in inputs.items()}
        return [output[0] for output in self._session.run(None, batch)]
