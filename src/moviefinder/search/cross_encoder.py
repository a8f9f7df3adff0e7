"""Re-read the best films beside the description, with a transformer that the user has trained."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from moviefinder.catalog.film import Film
from moviefinder.catalog.written import note_on
from moviefinder.errors import ConfigError, StorageError
from moviefinder.language.text import sentences
from moviefinder.language.transformer import Pieces, Transformer
from moviefinder.search.documents import Floats
from moviefinder.search.passages import TextScorer

_POST_PIECES, _FILM_PIECES, _LEAST_PIECES = 72, 100, 5
_THREADS = 2


class CrossEncoder:
    def __init__(self, path: Path) -> None:
        try:
            self._model = Transformer(path.expanduser())
        except (StorageError, KeyError) as error:
            raise ConfigError(
                f"Cannot load {path}. Set search.cross_encoder to a file that "
                "scripts/train-cross-encoder wrote, or to null."
            ) from error

    def scores(self, text: str, films: Iterable[Film], scorer: TextScorer) -> Floats:
        with ThreadPoolExecutor(_THREADS) as pool:
            outputs = pool.map(self._model.run, pairs(text, films, scorer, self._model.pieces))
            return np.array([relevance[0] for relevance, _ in outputs], np.float32)


def pairs(
    text: str, films: Iterable[Film], scorer: TextScorer, pieces: Pieces
) -> Iterator[dict[str, list[int]]]:
    """The model's input for the description beside each film's note and plot."""
    start, end = pieces.ids["[CLS]"], pieces.ids["[SEP]"]
    post = [start, *_telling(text, scorer, pieces, _POST_PIECES), end]
    for film in films:
        story = f"{note_on(film)}\n{film.plot or film.synopsis or film.lead}"
        told = _encoded(film.label, pieces)[:_FILM_PIECES]
        told += [*_telling(story, scorer, pieces, _FILM_PIECES - len(told)), end]
        yield {"pieces": post + told, "hints": [0] * len(post) + [1] * len(told)}


def _telling(text: str, scorer: TextScorer, pieces: Pieces, room: int) -> list[int]:
    """The sentences that match most for their length, in reading order."""
    lines = sentences(text)
    encoded = [_encoded(line, pieces) for line in lines]
    worth = np.array(scorer.shares(lines)) / np.sqrt(
        [len(each) + _LEAST_PIECES for each in encoded]
    )
    kept = {}
    for number in np.argsort(-worth, kind="stable"):
        if room > _LEAST_PIECES:
            kept[number] = encoded[number][:room]
            room -= len(kept[number])
    return [piece for number in sorted(kept) for piece in kept[number]]


def _encoded(text: str, pieces: Pieces) -> list[int]:
    return [piece for word in text.split() for piece in pieces.of_word(word)]
