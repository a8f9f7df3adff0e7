"""`ask` and `search`."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from moviefinder.cli.common import JsonOption, UserOption, open_finder, print_json, say, warn
from moviefinder.errors import InputError
from moviefinder.settings.decoding import decode

if TYPE_CHECKING:
    from moviefinder.search.candidates import Candidates

Words = Annotated[list[str], typer.Argument(metavar="TEXT", help="What you remember of the film.")]
_MAX_BATCH_BYTES = 200 * 2**20


def ask(
    context: typer.Context, text: Words, user: UserOption = "local", as_json: JsonOption = False
) -> None:
    """Take one turn of the conversation."""
    reply = open_finder(context).ask(" ".join(text), user=user)
    if as_json:
        print_json(reply.to_json())
    elif not reply.error:
        say(reply.text)
    if reply.error:
        raise InputError(reply.error)


def search(
    context: typer.Context,
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most films to list.")] = 10,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="Leave out less likely films.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(help="JSON Lines of {id, text, guesses?}, or - for the input.")
    ] = None,
    year: Annotated[int | None, typer.Option(help="Only films of this year.")] = None,
    year_from: Annotated[int | None, typer.Option(help="Only films of this year or later.")] = None,
    year_to: Annotated[int | None, typer.Option(help="Only films up to this year.")] = None,
    genre: Annotated[str | None, typer.Option(help="Only films of this genre.")] = None,
    language: Annotated[str | None, typer.Option(help="Only films in this language.")] = None,
    spoilers: Annotated[bool, typer.Option("--spoilers", help="Quote endings too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the likeliest films for a description or a title."""
    from moviefinder.replies import finding
    from moviefinder.search.store import Filters

    if bool(text) == bool(batch):
        raise InputError("Give either a description or --batch FILE.")
    Filters.checked(year or year_from, year or year_to, genre, language)
    find = partial(
        open_finder(context).search,
        limit=limit,
        threshold=threshold,
        year_from=year or year_from,
        year_to=year or year_to,
        genre=genre,
        language=language,
        spoilers=spoilers,
    )
    if batch:
        _search_batch(batch, find)
        return
    found = find(" ".join(text or ()))
    if as_json:
        print_json(found)
    else:
        say(finding.film_list(found) or finding.NOTHING_LIKELY)
    for notice in found.notices:
        warn(f"Note: {notice}")


def _search_batch(path: Path, find: "Callable[..., Candidates]") -> None:
    """A bad line gets an `error` beside its empty results, and the others go on."""
    failures = 0
    for number, line in enumerate(_lines(path), 1):
        if not line.strip():
            continue
        row: object = None
        try:
            row = json.loads(line)
            if not isinstance(row, dict) or not isinstance(row.get("text"), str):
                raise InputError('It should look like {"id": 1, "text": "a description"}.')
            result: dict[str, object] = {"results": find(row["text"], guesses=row.get("guesses"))}
        except (InputError, ValueError, RecursionError) as error:
            problem = str(error) if isinstance(error, InputError) else "It is not valid JSON."
            warn(f"Line {number}: {problem}")
            result, failures = {"results": [], "error": problem}, failures + 1
        name = row.get("id", number) if isinstance(row, dict) else number
        print(json.dumps({"id": name, **result}), flush=True)
    if failures:
        raise InputError(f"{failures} of the lines of {path} could not be searched.")


def _lines(path: Path) -> list[str]:
    try:
        opener = gzip.open if path.suffix == ".gz" else open
        with sys.stdin.buffer if str(path) == "-" else opener(path, "rb") as stream:
            content = stream.read(_MAX_BATCH_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from error
    if len(content) > _MAX_BATCH_BYTES:
        raise InputError(f"{path} is over {_MAX_BATCH_BYTES // 2**20} MB. Split it.")
    if (decoded := decode(content)) is None:
        raise InputError(f"{path} is not plain text. Save it as JSON Lines in UTF-8.")
    return re.split(r"\r\n?|\n", decoded.text)
