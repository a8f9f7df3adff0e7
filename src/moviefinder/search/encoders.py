"""Encoders that can stand in for the static one in the dense search."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.errors import ConfigError
from moviefinder.search.documents import Floats
from moviefinder.settings import Settings


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text."""


class SentenceTransformerEncoder:
    def __init__(self, model: str, batch_size: int) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise ConfigError(
                "encoder.backend is sentence-transformers, which is not installed. "
                "Install moviefinder with the extra of that name."
            ) from error
        try:
            self._model = SentenceTransformer(model)
        except (OSError, ValueError) as error:
            raise ConfigError(
                f"Cannot load the encoder {model!r}. Set encoder.model to a folder or to the name "
                "of a model on Hugging Face, and check the network."
            ) from error
        self._batch_size = batch_size

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = self._model.encode(
            list(texts),
            batch_size=self._batch_size,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return np.asarray(vectors, np.float32)


def open_encoder(settings: Settings) -> Encoder | None:
    """None for the static encoder, whose vectors the index holds anyway."""
    encoder = settings.encoder
    if encoder.backend == "static":
        return None
    if encoder.backend == "sentence-transformers":
        return SentenceTransformerEncoder(encoder.model_name, encoder.batch_size)
    from moviefinder.search.remote_encoder import RemoteEncoder

    return RemoteEncoder(settings)


def encoder_identity(settings: Settings) -> str:
    encoder = settings.encoder
    if encoder.backend == "static":
        return "static"
    return f"{encoder.backend} {encoder.model_name} {encoder.document_prefix}".strip()


def film_text(film: Film) -> str:
    return f"{film.label}. {', '.join(film.genres)}. {film.plot or film.lead}"[:6000]
