import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from moviefinder.cli import library, titles
from moviefinder.errors import InputError

app = typer.Typer()
for command in (titles.match, titles.compare, library.add, library.remove):
    app.command()(command)
app.command("import")(library.import_history)
app.add_typer(library.history_app, name="history")


@pytest.fixture
def run(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, code=0, typed=None):
        result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return invoke


def test_match(run):
    found = run("match", "Matrix, The", "Zorblax", "--json")
    assert [(m["film"] or {}).get("year") for m in found] == [1999, None]
    assert "Matirx -> The Matrix (1999)" in run("match", "Matirx")
    assert "\x1b" not in run("match", "\x1b[2Jzorblax")
    assert run("match", "Rocky 2", "--against", "Rocky II", "--context", "x", "--json")["match"]
    assert run("match", "Rocky", "--against", "Rocky II").startswith("No match")
    with pytest.raises(InputError, match="one title"):
        run("match", "The", "Matrix", "--against", "Matrix")


def test_compare(run):
    Path("list.csv").write_text("Title;Qty\nThe Matrix;2\nRocky;1\nTotal;3\n")
    Path("shelf.txt").write_text("2x Matrix, The\nRocky II\n")
    assert run("compare", "list.csv", "list.csv", "--json")["status"] == "validated"
    assert run("compare", "list.csv", "shelf.txt").splitlines() == [
        "Missing: Rocky x1",
        "Extra: Rocky II x1",
        "Mismatch: 1 matched in full.",
    ]
    assert "1 of 2 matched" in run("compare", "list.csv", "shelf.txt", "--inventory")
    assert run("compare", "list.csv", "--json")["results"][0]["film"]["year"] == 1999
    Path("list.csv").write_text("Title,Qty\nRocky,0\n")
    with pytest.raises(InputError, match=r"line 2 \(Rocky\)"):
        run("compare", "list.csv", "shelf.txt")


def test_history_from_import_to_erase(run):
    Path("seen.txt").write_text("The Matrix\nThe shark one\n")
    assert "seen.txt, line 2 (The shark one)" in run("import", "seen.txt", "--as", "liked")
    assert run("import", "seen.txt", "--json")["changed"] == 0
    assert run("history", "list", "--unmatched") == "The shark one: seen, liked, unmatched\n"
    assert run("history", "list", "--user", "ada", "--json") == []
    assert run("history", "rematch", "--json") == {"matched": 0}
    assert "Jaws (1975)" in run("history", "correct", "The shark one", "Jaws")
    assert '"Jaws","1975","seen, liked"' in run("history", "export")
    run("history", "export", "out.xlsx")
    with pytest.raises(InputError, match="--force"):
        run("history", "export", "out.xlsx")
    assert "correction" in run("history", "undo")
    run("history", "erase", typed="n\n", code=1)
    assert len(run("history", "list", "--json")) == 2
    run("history", "erase", "--yes")
    assert run("history", "list", "--json") == []


def test_an_import_of_bad_rows_alone_fails(run):
    Path("seen.csv").write_text("Title,Year\nJaws,soon\n")
    with pytest.raises(InputError, match="'soon' is not a year"):
        run("import", "seen.csv")


def test_add_list_and_remove(run):
    Path("mine.csv").write_text("Title,Plot\nGlass Tide,A walrus plays.\nNo Plot,\n")
    report = run("add", "mine.csv", "--json")
    assert (report["added"], report["bad"][0]["line"]) == (1, 3)
    assert run("add", "--list", "--json")[0]["file"] == "mine.csv"
    assert run("remove", "--all") == "Removed Glass Tide.\n"
