import json

import pytest
import typer
from fake_wikimedia import FakeWikimedia
from typer.testing import CliRunner

from moviefinder.cli.refresh import refresh

PLOT = (
    "A lighthouse keeper hears church bells under the sea and dives for them every night. "
    "She finds a drowned village whose people are made of salt and beg her to put out the lamp."
)


@pytest.fixture
def run(settings, serve):
    wiki = FakeWikimedia()
    wiki.add_film(99_999_999, "Salt Hours", 2024, plot=PLOT, sitelinks=20)
    overrides = {"wikimedia": wiki.settings(serve(wiki))}
    app = typer.Typer()
    app.command()(refresh)
    return lambda *options: CliRunner().invoke(app, options, obj=overrides, catch_exceptions=False)


def test_a_new_film_is_found_by_a_finder_that_was_already_open(run, finder):
    memory = "a woman in a lighthouse hears bells under the sea and dives to a village of salt"
    assert "Salt Hours" not in str(finder.search(memory))
    assert "Films: 1 added, 0 updated" in run().stdout
    assert "Salt Hours" in str(finder.search(memory, limit=1))


def test_json_is_alone_on_standard_output(run):
    result = run("--since", "2025", "--json")
    report = json.loads(result.stdout)
    assert (report["since"], report["added"]) == (2025, 0)
    assert "Listing films" in result.stderr
