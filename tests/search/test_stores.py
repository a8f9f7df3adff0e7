"""One contract for all stores. TEST_QDRANT_URL and TEST_DOCUMENTDB_URL name real ones."""

import os
import uuid
from contextlib import closing

import numpy as np
import pytest
from loopback import Response, free_port
from qdrant_client import QdrantClient
from qdrant_client.http.exceptions import ResponseHandlingException

from moviefinder import MovieFinder, Settings
from moviefinder.catalog.film import Film
from moviefinder.errors import CatalogError
from moviefinder.indexing.writing import update_index
from moviefinder.search import store_edge, store_server
from moviefinder.search.places import new_collection
from moviefinder.search.store import NO_FILTERS, Filters, Point, Vectors, open_store

pytestmark = pytest.mark.filterwarnings("ignore:.*[Ll]ocal", "ignore:Payload indexes")

DENSE = np.random.default_rng(0).standard_normal((300, 32)).astype(np.float32)
DENSE /= np.linalg.norm(DENSE, axis=1, keepdims=True)


def vectors(row, dense=None):
    terms, values = np.array([row % 50, 2**30 + row]), np.array([1, 2], np.float32)
    return Vectors(DENSE[row] if dense is None else dense, terms, values)


def point(row):
    payload = {"year": 1900 + row if row else None, "genres": ["war"] * (row % 2), "languages": []}
    return Point(row, vectors(row), payload)


@pytest.fixture
def local_mode(monkeypatch):
    """The client's local mode, standing in for a server that outlives its connections."""
    client = QdrantClient(":memory:")
    monkeypatch.setattr(client, "close", lambda: None)
    monkeypatch.setattr(store_server, "QdrantClient", lambda *_, **__: client)
    return client


@pytest.fixture(
    params=["edge", "local mode", "server", "cluster", "cluster_on_mongodb", "real documentdb"]
)
def open_filled(request, tmp_path):
    url = {"edge": None, "local mode": "http://127.0.0.1:1"}.get(request.param)
    if request.param == "local mode":
        request.getfixturevalue("local_mode")
    if request.param == "server" and not (url := os.environ.get("TEST_QDRANT_URL")):
        pytest.skip("needs a Qdrant server; name it in TEST_QDRANT_URL")

    address = request.getfixturevalue(request.param).url if "cluster" in request.param else None
    if request.param == "real documentdb" and not (
        address := os.environ.get("TEST_DOCUMENTDB_URL")
    ):
        pytest.skip("needs a DocumentDB cluster; name it in TEST_DOCUMENTDB_URL")

    def fill(documentdb=None, **options):
        cluster = {"connection_string": address, "num_lists": 1, **(documentdb or {})}
        settings = Settings(qdrant={"url": url, **options}, documentdb=cluster)
        arguments = (settings, tmp_path, new_collection(settings, None, f"t{uuid.uuid4().hex}"))
        store = open_store(*arguments)
        store.create(32)
        store.upsert([point(row) for row in range(300)])
        store.finish(optimise=True)
        store.close()
        store = open_store(*arguments)
        request.addfinalizer(store.close)
        request.addfinalizer(store.destroy)
        return store

    return fill


@pytest.mark.parametrize(
    "options",
    [
        {},
        {
            "metric": "cosine",
            "index": "hnsw",
            "m": 8,
            "documentdb": {"index": "hnsw", "similarity": "IP"},
        },
        {
            "metric": "euclid",
            "quantization": "none",
            "documentdb": {"index": "diskann", "similarity": "L2"},
        },
    ],
)
def test_both_searches_give_the_nearest_first(open_filled, options):
    dense, sparse = open_filled(**options).search(vectors(7), 10, NO_FILTERS)
    assert dense[0] == sparse[0] == 7
    assert len(set(dense) & set(np.argsort(-DENSE @ DENSE[7])[:10])) >= 8
    assert sorted(sparse) == list(range(7, 300, 50))


def test_filters_hold_and_an_unknown_year_fails_them(open_filled):
    store = open_filled()
    assert sorted(store.search(vectors(0), 99, Filters(year_to=1903))[0]) == [1, 2, 3]
    assert sorted(store.search(vectors(0), 99, Filters(1910, 1915, "war"))[0]) == [11, 13, 15]
    assert store.search(vectors(0), 99, Filters(language="French")) == ([], [])


def test_points_can_be_added_and_deleted_later(open_filled):
    store = open_filled()
    store.upsert([point(7)._replace(row=300)])
    store.delete([7, 8])
    store.finish(optimise=False)
    dense, sparse = store.search(vectors(7), 1, NO_FILTERS)
    assert (dense, sparse, store.count()) == ([300], [300], 299)


def test_an_empty_dense_vector_searches_the_sparse_one_alone(open_filled):
    assert open_filled().search(vectors(7, DENSE[0, :0]), 1, NO_FILTERS) == ([], [7])


def test_a_large_build_is_written_in_segments_that_are_searched_as_one(tmp_path, monkeypatch):
    monkeypatch.setattr(store_edge, "_POINTS_A_SEGMENT", 100)
    with closing(open_store(Settings(), tmp_path, "")) as store:
        store.create(32)
        for first in range(0, 300, 50):
            store.upsert([point(row) for row in range(first, first + 50)])
        store.finish(optimise=True)
        assert store.count() == 300
        assert sorted(store.search(vectors(7), 10, NO_FILTERS)[1]) == list(range(7, 300, 50))


def test_the_whole_product_runs_on_a_server_and_leaves_no_collection(local_mode, monkeypatch):
    monkeypatch.setenv("QDRANT_URL", "http://127.0.0.1:1")
    with MovieFinder() as finder:
        finder.setup(starter=True)
        finder.setup(starter=True)
        update_index(
            finder.settings, [Film("own:1", "Tusks", 2026, "A walrus keeps a lighthouse.")]
        )
        assert finder.search("a walrus in a lighthouse")[0]["title"] == "Tusks"
        assert len(local_mode.get_collections().collections) == 1
        finder.drop()
    assert local_mode.get_collections().collections == []


@pytest.mark.filterwarnings("ignore:Api key is used")
def test_a_server_is_sent_the_settings_and_its_refusal_hides_the_key(serve, tmp_path):
    server = serve(lambda request: Response({"status": {"error": "bad s3cret"}}, 401))
    options = {"api_key": "s3cret", "shards": 3, "replicas": 2, "index": "hnsw", "ef_construct": 77}
    store = open_store(Settings(qdrant={"url": server.url, **options}), tmp_path, "films")
    with pytest.raises(CatalogError, match="QDRANT_API_KEY") as raised:
        store.create(32)
    sent = server.requests[0].json
    assert (sent["shard_number"], sent["replication_factor"]) == (3, 2)
    assert sent["hnsw_config"] == {"m": 16, "ef_construct": 77}
    assert "s3cret" not in str(raised.value)


def test_a_server_that_is_down_is_named(tmp_path):
    settings = Settings(qdrant={"url": f"http://127.0.0.1:{free_port()}"})
    with pytest.raises(CatalogError, match="Check QDRANT_URL"):
        open_store(settings, tmp_path, "films").count()


def test_an_address_with_no_port_is_told_which_was_tried(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise ResponseHandlingException(ConnectionError())

    monkeypatch.setattr(QdrantClient, "count", refuse)
    with pytest.raises(CatalogError, match=r"6333 is used.*:443"):
        open_store(Settings(qdrant={"url": "https://127.0.0.1"}), tmp_path, "films").count()
