"""Write the recommender's files into a generation of the index, and open them."""

import logging
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

from moviefinder.catalog.film import Film
from moviefinder.recommend.collaborative import Collaborative
from moviefinder.recommend.film_graph import FilmGraph
from moviefinder.recommend.ratings import RATINGS_FILE, Ratings
from moviefinder.recommend.signals import Signals, Standing
from moviefinder.search.index import Index

logger = logging.getLogger(__name__)

_UNREADABLE = (OSError, ValueError, TypeError, EOFError, BadZipFile)


def write_models(films: Sequence[Film], movielens: Sequence[Path], folder: Path) -> None:
    FilmGraph.of(films).save(folder)
    for path in movielens:
        if path.name == RATINGS_FILE:
            ratings = Ratings.read(path, enumerate(films))
            if (ratings.rows >= 0).any():
                Collaborative.train(ratings).save(folder)


def open_signals(index: Index) -> Signals:
    """Films that the stored graph lacks, even all of them, are linked now."""
    graph = collaborative = None
    try:
        graph = FilmGraph.load(index.folder) if index.folder else None
    except _UNREADABLE as error:
        logger.info("The film graph is being made again (%s).", type(error).__name__)
    added = range(len(graph or ()), len(index.showable))
    if added or not graph:
        graph = FilmGraph.of(map(index.catalog.at, added), graph)
    try:
        collaborative = Collaborative.load(index.folder, index.catalog) if index.folder else None
    except _UNREADABLE as error:
        logger.info("There is no collaborative model (%s).", type(error).__name__)
    return Signals(index, graph, collaborative, Standing.of_index(index, graph))
