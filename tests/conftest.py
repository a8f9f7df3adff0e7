import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from loopback import Loopback, free_port

from moviefinder.indexing.writing import copy_keeping_holes
from moviefinder.settings import Settings

hypothesis_settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None
)
hypothesis_settings.load_profile("quick")

_SETTINGS = ("MOVIEFINDER_", "OPENAI_", "AZURE_", "TMDB_", "QDRANT_", "LANGSMITH_", "LANGCHAIN_")
_SETTINGS += ("MONGO_", "USE_PASSWORDLESS", "VECTOR_", "IVF_", "HNSW_")


@pytest.fixture(scope="session", autouse=True)
def _no_user_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_SETTINGS)]:
            patch.delenv(name)
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty MOVIEFINDER_HOME of the test's own."""
    monkeypatch.setenv("MOVIEFINDER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory):
    """A home with the real starter index. Shared between tests: do not change it."""
    from moviefinder.indexing.full_build import set_up

    folder = tmp_path_factory.mktemp("starter")
    set_up(Settings(home=folder), starter=True)
    return folder


@pytest.fixture
def settings(home, starter_home):
    """Default settings, with a copy of the starter index in the test's home."""
    copy_keeping_holes(starter_home, home)
    return Settings()


@pytest.fixture
def cluster():
    pytest.importorskip("pymongo", reason="needs the documentdb extra")
    from fake_documentdb import FakeDocumentDb

    server = FakeDocumentDb()
    yield server
    server.close()


@pytest.fixture(scope="session")
def mongodb(tmp_path_factory):
    """The address of a throwaway MongoDB."""
    pymongo = pytest.importorskip("pymongo", reason="needs the documentdb extra")
    if not (program := shutil.which("mongod")):
        pytest.skip("needs the mongod program; conda-forge has it as mongodb")
    port, folder = free_port(), tmp_path_factory.mktemp("mongodb")
    command = [program, "--dbpath", folder, "--port", str(port), "--nounixsocket"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            with pymongo.MongoClient(url := f"mongodb://127.0.0.1:{port}/") as client:
                client.admin.command("ping")
            yield url
        finally:
            server.kill()
    shutil.rmtree(folder)


@pytest.fixture
def cluster_on_mongodb(mongodb):
    from fake_documentdb import BeforeMongoDb

    server = BeforeMongoDb(mongodb)
    yield server
    server.close()


@pytest.fixture
def finder(settings):
    from moviefinder import MovieFinder

    with MovieFinder(settings) as opened:
        yield opened


@pytest.fixture
def serve():
    """Starts loopback servers that end with the test."""
    servers = []

    def start(handler):
        servers.append(Loopback(handler))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data and recorded replies, where there is one."""
    folder = Path(os.environ.get("TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("needs the public data; name its folder in TEST_DATA")
    return folder
