import sys

import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.catalog.starter import starter_films
from moviefinder.errors import CatalogError, ConfigError
from moviefinder.indexing.writing import build_index
from moviefinder.search.encoders import open_encoder

MINILM = {"backend": "sentence-transformers"}


def test_a_real_sentence_transformer_indexes_and_searches():
    pytest.importorskip("sentence_transformers")
    settings = Settings(encoder=MINILM, search={"depth": 10})
    films = [film for film in starter_films() if 1993 <= film.year <= 1995]
    build_index(settings, films, is_starter=True)
    with MovieFinder(settings) as finder:
        assert finder.search("a forecaster trapped in a time loop")[0]["title"] == "Groundhog Day"
        assert any("384 dimensions" in check["detail"] for check in finder.doctor())
    with MovieFinder() as finder, pytest.raises(CatalogError, match=r"MiniLM.*setup --starter"):
        finder.search("a time loop")


def test_a_folder_without_a_model_is_refused(tmp_path):
    pytest.importorskip("sentence_transformers")
    with pytest.raises(ConfigError, match=r"encoder\.model"):
        open_encoder(Settings(encoder={**MINILM, "model": str(tmp_path)}))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ConfigError, match="extra"):
        open_encoder(Settings(encoder=MINILM))


def test_unreadable_weights_are_refused(tmp_path):
    settings = Settings(encoder={"weights": tmp_path})
    with MovieFinder(settings) as finder, pytest.raises(ConfigError, match="scripts/train"):
        finder.setup(starter=True)
