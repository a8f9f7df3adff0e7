"""The whole product on DocumentDB, through real pymongo against a stand-in."""

import json
import sys
from types import SimpleNamespace

import pytest
from model_scripts import SHARK

from moviefinder import MovieFinder, Settings
from moviefinder.errors import CatalogError, ConfigError

TUSKS = (
    "mine.json",
    json.dumps([{"title": "Tusks", "plot": "A walrus keeps a lighthouse."}]).encode(),
)


@pytest.fixture
def named(cluster, monkeypatch):
    monkeypatch.setenv("MONGO_CONNECTION_STRING", cluster.url)
    return cluster


def vector_indexes(cluster):
    return [each for each in cluster.indexes["films"].values() if "cosmosSearchOptions" in each]


def test_the_address_alone_selects_it_and_everything_works(named, monkeypatch):
    for name, value in {"VECTOR_INDEX_ALGORITHM": "vector-hnsw", "HNSW_M": "8"}.items():
        monkeypatch.setenv(name, value)
    with MovieFinder() as finder:
        assert finder.search(SHARK, genre="thriller", year_to=1980)[0]["title"] == "Jaws"
        assert any("$search" in each.get("pipeline", [{}])[0] for each in named.commands)
        finder.setup(starter=True)
        [index] = vector_indexes(named)
        assert index["cosmosSearchOptions"]["m"] == 8
        finder.own_films.add(TUSKS)
        assert finder.search("a walrus in a lighthouse")[0]["title"] == "Tusks"
        finder.own_films.remove(everything=True)
        assert len(named.documents["films"]) == 1 + finder.catalog_status()["films"]
        assert "in Azure DocumentDB" in finder.doctor()[0]["detail"]
        named.documents["others"] = {1: {"_id": 1}}
        finder.drop()
    assert [name for name, held in named.documents.items() if held] == ["others"]


def test_a_real_mongodb_holds_one_build_at_a_time_and_drop_spares_others(
    cluster_on_mongodb, mongodb, monkeypatch
):
    from pymongo import MongoClient

    monkeypatch.setenv("MONGO_CONNECTION_STRING", cluster_on_mongodb.url)
    with MongoClient(mongodb) as client, MovieFinder() as finder:
        database = client.moviefinder
        database.others.insert_one({})
        finder.setup(starter=True)
        finder.setup(starter=True)
        finder.own_films.add(TUSKS)
        assert finder.search("a walrus in a lighthouse")[0]["title"] == "Tusks"
        finder.own_films.remove(everything=True)
        found = finder.search(SHARK, genre="thriller", year_to=1980)
        assert found[0]["title"] == "Jaws"
        assert "keywords" not in " ".join(found.notices)
        assert database.films.count_documents({}) == 1 + finder.catalog_status()["films"]
        assert sum("vector" in name for name in database.films.index_information()) == 1
        finder.drop()
        assert database.list_collection_names() == ["others"]


def test_a_built_index_keeps_its_store_until_a_setting_moves_it(settings, named):
    with MovieFinder() as finder:
        finder.setup(starter=True)
        assert finder.search(SHARK)[0]["title"] == "Jaws"
    assert named.commands == []
    with MovieFinder(Settings(documentdb={"enabled": True})) as finder:
        with pytest.raises(CatalogError, match="settings ask for Azure DocumentDB"):
            finder.search(SHARK)
        finder.setup(starter=True)
    with MovieFinder() as finder:
        assert "DocumentDB" in finder.doctor()[0]["detail"]


def test_a_broken_upload_leaves_the_last_one_and_an_outage_leaves_keywords(named):
    def drop_writes(name, command):
        if name == "update" and len(command["updates"]) > 1:
            raise OSError

    def drop_all(name, command):
        raise OSError

    with MovieFinder(Settings(documentdb={"timeout": 1})) as finder:
        finder.setup(starter=True)
        named.fault = drop_writes
        with pytest.raises(CatalogError, match="DocumentDB cannot be reached"):
            finder.setup(starter=True)
        assert "keywords" not in " ".join(finder.search(SHARK).notices)
        named.fault = drop_all
        found = finder.search(SHARK)
    assert found[0]["title"] == "Jaws"
    assert "DocumentDB cannot be reached" in found.notices[0]


def test_a_collection_of_someone_elses_is_refused_and_left_alone(named):
    named.documents["films"] = theirs = {1: {"_id": 1}}
    with MovieFinder() as finder, pytest.raises(CatalogError, match="did not create"):
        finder.setup(starter=True)
    assert named.documents["films"] == theirs == {1: {"_id": 1}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"connection_string": "mongodb://me:hunter2@{}/"}, "refused the sign-in"),
        ({"connection_string": "mongodb://me:hunter2@x@{}/"}, "percent-encode"),
        ({"connection_string": "mongodb://{}/", "index": "diskann"}, "tier M30"),
        ({"enabled": True}, "no cluster is named"),
    ],
)
def test_a_failure_names_the_fix_and_never_the_password(cluster, options, message):
    cluster.is_small_tier = True
    options = {
        k: v.format(cluster.address) if isinstance(v, str) else v for k, v in options.items()
    }
    with (
        MovieFinder(Settings(documentdb=options)) as finder,
        pytest.raises(CatalogError, match=message) as raised,
    ):
        finder.setup(starter=True)
    assert "DocumentDB" in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_a_missing_extra_is_named(named, monkeypatch):
    monkeypatch.setitem(sys.modules, "moviefinder.search.store_documentdb", None)
    with MovieFinder() as finder, pytest.raises(CatalogError, match="documentdb extra"):
        finder.setup(starter=True)


def test_a_cluster_name_signs_in_through_entra(monkeypatch):
    identity = pytest.importorskip("azure.identity", reason="needs the azure extra")
    pytest.importorskip("pymongo", reason="needs the documentdb extra")
    from moviefinder.search.store_documentdb import _connect

    credential = SimpleNamespace(get_token=lambda scope: SimpleNamespace(token=f"for {scope}"))
    monkeypatch.setattr(identity, "DefaultAzureCredential", lambda: credential)
    sent = {}
    monkeypatch.setattr(
        "moviefinder.search.store_documentdb.MongoClient",
        lambda address, **options: sent.update(options, address=address),
    )
    _connect(Settings(documentdb={"cluster_name": "reel"}).documentdb)
    assert sent["address"] == "mongodb+srv://reel.global.mongocluster.cosmos.azure.com/"
    token = sent["authMechanismProperties"]["OIDC_CALLBACK"].fetch(None).access_token
    assert token == "for https://ossrdbms-aad.database.windows.net/.default"


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"m": 101}, r"documentdb\.m"),
        ({"index": "hnsw", "m": 40}, "ef_construction"),
        ({"n_probes": 101}, "n_probes"),
    ],
)
def test_an_option_out_of_range_is_refused_by_name(options, name):
    with pytest.raises(ConfigError, match=name):
        Settings(documentdb=options)
