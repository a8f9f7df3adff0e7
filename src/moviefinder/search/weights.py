"""Everything that training produces, as plain arrays."""

import zipfile
import zlib
from collections.abc import Sized
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moviefinder.errors import ConfigError
from moviefinder.search.analysis import Vocabulary
from moviefinder.search.documents import Floats, map_array

SHIPPED = Path(__file__).parent / "trained"
FORMAT_VERSION = 1
_RANKER_PARTS = ("blend", "ranker_", "none_", "gate_")

Bytes = NDArray[np.uint8]


def pack_names(names: list[str]) -> Bytes:
    return np.frombuffer("\n".join(names).encode(), np.uint8)


def unpack_names(packed: Bytes) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []


@dataclass(frozen=True)
class Weights:
    """Arrays "by term" have a row a stem, and a last one for all words outside the vocabulary."""

    stems: Bytes
    table: NDArray[np.int8]
    """By term, the word's vector."""
    query_gain: Floats
    film_gain: Floats
    """By term, what its vector is multiplied by in a description and in a film's text."""
    term_weight: Floats
    """By term, how much finding it in a film says; it stands in for IDF in BM25."""
    idf: Floats
    lower_case: Floats
    neighbours: NDArray[np.uint16]
    closeness: Bytes
    """By term, its nearest words and their cosines out of 255."""

    side_terms: NDArray[np.int8]
    side_scale: Floats
    side_clues: Floats
    side_base: Floats
    """A linear model of the film's era and traits, given a description's terms and clues."""

    asked_ids: Bytes
    asked_counts: NDArray[np.uint16]
    """For each film that people ask about: posts outside and inside the training set."""
    recalled_bounds: NDArray[np.int32]
    recalled_terms: NDArray[np.uint16]
    recalled_counts: Bytes
    """For the same films, how many training descriptions used each term."""
    appeal: Floats
    """A linear guess at how much a film is asked about, from its text and facts."""

    blend: Floats
    ranker_input: Floats
    ranker_hidden: Floats
    ranker_output: Floats
    """Layers of the ranking network; the last row of each is the bias."""
    none_logit: Floats
    gate_words: Floats
    gate_terms: Floats

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(unpack_names(self.stems))

    @cached_property
    def asked_slots(self) -> dict[str, int]:
        return {film_id: slot for slot, film_id in enumerate(unpack_names(self.asked_ids))}

    @property
    def fingerprint(self) -> str:
        return f"{zlib.crc32(self.query_gain.tobytes() + self.ranker_output.tobytes()):08x}"

    def save(self, folder: Path) -> None:
        """Write the compact form that ships."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        ranker = {name: arrays.pop(name) for name in [*arrays] if name.startswith(_RANKER_PARTS)}
        folder.mkdir(parents=True, exist_ok=True)
        for name, part in (("encoder", arrays), ("ranker", ranker)):
            np.savez_compressed(folder / f"{name}.npz", format=FORMAT_VERSION, **part)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with np.load(folder / "encoder.npz") as first, np.load(folder / "ranker.npz") as second:
                arrays = {**first, **second}
            if arrays.pop("format") != FORMAT_VERSION:
                raise ValueError("another version of moviefinder wrote them")
            weights = cls(**arrays)
            weights._check_shapes()
            return weights
        except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
            raise ConfigError(
                f"Cannot read the weights in {folder}: {error}. "
                "Set encoder.weights to a folder that scripts/train wrote, or to null."
            ) from error

    def _check_shapes(self) -> None:
        gains = (self.query_gain, self.film_gain, self.term_weight, self.idf, self.lower_case)
        by_term: tuple[Sized, ...] = (self.table, self.neighbours, self.closeness, *gains)
        sizes = (
            {len(self.vocabulary) + 1, *(len(each) for each in by_term)},
            {self.ranker_input.shape[-1] + 1, len(self.ranker_hidden)},
            {len(self.ranker_input) - 1 + self.ranker_hidden.shape[-1], len(self.ranker_output)},
            {len(self.asked_counts) + 1, len(self.recalled_bounds)},
        )
        if self.table.ndim != 2 or any(len(each) > 1 for each in sizes):
            raise ValueError("their arrays have the wrong shapes")

    def unpack(self, folder: Path) -> None:
        """Write the form that an index keeps, which opens without being read."""
        folder.mkdir()
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def mapped(cls, folder: Path) -> Self:
        return cls(**{field.name: map_array(folder / f"{field.name}.npy") for field in fields(cls)})
