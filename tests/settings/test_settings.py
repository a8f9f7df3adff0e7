import traceback

import pytest

from moviefinder.errors import ConfigError
from moviefinder.settings import Settings

YAML = "# Café\nsearch:\n  confidence_threshold: 0.25\ntmdb:\n\xa0\xa0region: NO\n"


@pytest.fixture(autouse=True)
def _own_folder(home, monkeypatch):
    home.mkdir()
    monkeypatch.chdir(home)


def test_each_layer_overrides_the_one_before(home, monkeypatch):
    def cycles(**overrides):
        return Settings(**overrides).conversation.max_cycles

    found = [cycles()]
    (home / "config.yaml").write_text("conversation: {max_cycles: 6, spoilers: true}")
    found.append(cycles())
    (home / "more.yaml").write_text("conversation: {max_cycles: 7}")
    monkeypatch.setenv("MOVIEFINDER_CONFIG", "more.yaml")
    found.append(cycles())
    (home / ".env").write_text("MOVIEFINDER_CONVERSATION__MAX_CYCLES=8")
    found.append(cycles())
    monkeypatch.setenv("MOVIEFINDER_CONVERSATION__MAX_CYCLES", "9")
    assert [*found, cycles(), cycles(conversation={"max_cycles": 10})] == [5, 6, 7, 8, 9, 10]
    assert Settings().conversation.spoilers


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_read_the_same_however_they_were_saved(home, encoding, line_end):
    dotenv = "export TMDB_API_KEY = 'abc'  # Café\n\nnot ours\nmoviefinder_search__depth=50\n"
    for name, text in (("config.yaml", YAML), (".env", dotenv)):
        (home / name).write_bytes(text.replace("\n", line_end).encode(encoding))
    settings = Settings()
    assert (settings.search.confidence_threshold, settings.tmdb.region) == (0.25, "NO")
    assert (settings.tmdb.api_key.get_secret_value(), settings.search.depth) == ("abc", 50)


def test_lists_nulls_and_empty_sections(home, monkeypatch):
    (home / "config.yaml").write_text("search:\n  # depth: 5\nllm:\n  model: mine\n")
    monkeypatch.setenv("MOVIEFINDER_SERVER__ADMINS", '["ada"]')
    monkeypatch.setenv("MOVIEFINDER_LLM__MODEL", "null")
    monkeypatch.setenv("OPENAI_API_KEY", "")
    settings = Settings()
    assert (settings.server.admins, settings.llm.model, settings.llm.api_key) == (
        ["ada"],
        None,
        None,
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("config.yaml", "search:\n  dept: 50", "Did you mean search.depth"),
        ("config.yaml", "search:\n  depth: many", "Bad value for search.depth"),
        ("config.yaml", "search:\n  depth: 50\n  depth: 60", "line 3.*set twice"),
        ("config.yaml", "tmdb:\n\tapi_key: hunter2", "line 2.*indented with spaces"),
        ("config.yaml", "tmdb:\n  api_key: [hunter2]", "Bad value for tmdb.api_key"),
        ("config.yaml", "- search", "must hold sections"),
        ("config.yaml", "a\0b", "not plain text"),
        (".env", "TMDB_API_KEY: hunter2", "Line 1 of .env"),
        (".env", "MOVIEFINDER_SERACH__DEPTH=50", "Did you mean search"),
    ],
)
def test_a_mistake_is_named_and_no_key_quoted(home, name, text, message):
    (home / name).write_text(text)
    with pytest.raises(ConfigError, match=message) as raised:
        Settings()
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


def test_a_named_file_must_exist():
    with pytest.raises(ConfigError, match=r"Cannot read the settings file gone\.yaml"):
        Settings(config="gone.yaml")
