import json
import os
import sys

import pexpect
import pytest
from loopback import free_port

from moviefinder.cli.app import main

SPHERES = "90s, a boy in a shed, flying metal balls with blades"

pytestmark = pytest.mark.usefixtures("settings")


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run(*arguments, typed="", code=0):
        (tmp_path / "typed").write_text(typed)
        with (tmp_path / "typed").open() as stdin, pytest.raises(SystemExit) as ended:
            monkeypatch.setattr(sys, "stdin", stdin)
            monkeypatch.setattr(sys, "argv", ["moviefinder", *map(str, arguments)])
            main()
        output = capsys.readouterr()
        assert ended.value.code == code, output
        return output

    return run


def test_ask_gives_a_reply_and_verbose_logs_each_stage(run):
    output = run("ask", SPHERES, "--json", "--verbose")
    reply = json.loads(output.out)
    assert reply.keys() >= {"text", "phase", "candidates", "confirmed", "questions", "notices"}
    assert reply["candidates"][0]["title"] in reply["text"]
    assert "classify: NewSearch, AddClue (" in output.err
    assert " ms)" in output.err


def test_search_takes_a_limit_a_threshold_and_filters(run):
    found = json.loads(run("search", SPHERES, "--json", "--limit", 300, "--threshold", 0).out)
    assert len(found) == 300
    assert found[-1].keys() >= {"film_id", "title", "year", "confidence", "evidence", "url"}
    assert "1. Phantasm II (1988)" in run("search", SPHERES, "--year", 1988).out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_goes_on_past_a_bad_line(run, tmp_path, encoding):
    lines = [
        '{"id": "a", "text": "Amélie"}',
        "{oops",
        "",
        '{"id": 7, "text": " "}',
        '{"text": "Up"}',
    ]
    (tmp_path / "in.jsonl").write_text("\r\n".join(lines), encoding)
    output = run("search", "--batch", tmp_path / "in.jsonl", "--limit", 1, code=1)
    rows = [json.loads(line) for line in output.out.splitlines()]
    assert [(row["id"], [each["title"] for each in row["results"]]) for row in rows] == [
        ("a", ["Amélie"]),
        (2, []),
        (7, []),
        (5, ["Up"]),
    ]
    assert "Line 2: It is not valid JSON" in output.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["ask", "  "], "empty"),
        (["search"], "--batch"),
        (["search", "--batch", "absent.jsonl"], "Cannot read absent.jsonl"),
        (["search", "x" * 30_000], "20,000"),
        (["ask", "dog", "--config", "absent.yaml"], "absent.yaml"),
        (["setup", "--mirror", "nowhere"], "neither a folder"),
        (["chat", "--resume", "unknown"], "no conversation"),
        (["drop"], "--yes"),
    ],
)
def test_a_mistake_gets_one_clear_line(run, arguments, said):
    assert said in run(*arguments, code=1).err


def test_a_conversation_is_listed_resumed_and_deleted(run):
    assert "Phantasm (1979)" in run(typed=f"{SPHERES}\nquit\n").out
    [summary] = json.loads(run("conversations", "--json").out)
    assert summary["title"] == SPHERES
    reply = json.loads(run("chat", "--resume", "last", "--json", typed="the 70s one\n").out)
    assert reply["confirmed"]["title"] == "Phantasm"
    assert "> the 70s one" in run("conversations", "--show", summary["id"]).out
    run("conversations", "--delete", summary["id"])
    assert json.loads(run("conversations", "--json").out) == []


def test_doctor_has_a_line_a_part_and_fails_with_any(run, monkeypatch):
    assert {line.split()[0] for line in run("doctor").out.splitlines()} == {"ok"}
    monkeypatch.setenv("TMDB_API_KEY", "b" * 32)
    monkeypatch.setenv("MOVIEFINDER_TMDB__BASE_URL", f"http://127.0.0.1:{free_port()}")
    output = run("doctor", code=1).out
    assert output.count("FAILED") == 1
    assert "b" * 32 not in output


def test_drop_asks_first(run, home):
    run("drop", typed="n\n", code=1)
    assert (home / "index").exists()
    run("drop", typed="y\n")
    assert not (home / "index").exists()
    assert "Coverage by field" in run("setup", "--starter").out


def test_in_a_real_terminal_it_offers_the_download_edits_lines_and_leaves_on_ctrl_c():
    variables = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    variables["MOVIEFINDER_CATALOG__SOURCE_URL"] = f"http://127.0.0.1:{free_port()}"
    terminal = pexpect.spawn(
        sys.executable,
        ["-m", "moviefinder"],
        env=os.environ | variables,
        encoding="utf-8",
        timeout=60,
    )
    prompt = r"\x1b\[\?2004h"
    terminal.expect("Download all")
    terminal.sendline("y")
    terminal.expect("Going on with the starter")
    terminal.expect(prompt)
    terminal.send("umanji\x01J\r")  # Ctrl-A goes to the start of the line.
    terminal.expect(r"I think it is Jumanji \(1995\)")
    terminal.expect(prompt)
    terminal.send("\x03")
    terminal.expect("moviefinder chat --resume")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0
