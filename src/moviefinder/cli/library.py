"""The commands for a user's viewing history and own films."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from moviefinder.cli.common import (
    JsonOption,
    UserOption,
    open_finder,
    print_json,
    progress_bars,
    say,
)
from moviefinder.errors import InputError

history_app = typer.Typer(help="See and change your viewing history.", no_args_is_help=True)


Encoding = Annotated[
    str | None, typer.Option(help="Such as cp1251, if it is not UTF-8, UTF-16 or Windows-1252.")
]


class Mark(StrEnum):
    seen = "seen"
    liked = "liked"
    disliked = "disliked"
    want_to_see = "want_to_see"


def import_history(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A service's export, or a list of titles.")],
    mark: Annotated[
        Mark | None, typer.Option("--as", help="Mark every film in the file so.")
    ] = None,
    encoding: Encoding = None,
    profile: Annotated[str | None, typer.Option(help="Whose rows, in Netflix's data.")] = None,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Read the films you have seen, rated or want to see."""
    history = open_finder(context).history(user)
    report = history.import_file(
        file, mark.value if mark else None, encoding=encoding, profile=profile
    )
    if as_json:
        print_json(report.to_json())
    else:
        _show("Check these", report.guessed)
        _show("Television or other titles, left out", report.television)
        _show("Not matched, kept for later", report.unmatched)
        _show("Bad rows, left out", report.bad)
        for note in report.notes:
            say(note)
        say(f"Matched {report.matched} of {report.rows} rows, to {report.films} films.")
        if not report.changed:
            say("Your history is unchanged.")
        elif report.guessed or report.unmatched:
            say("To change a match: moviefinder history correct TITLE FILM")


def add(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="CSV, xlsx, JSON or JSON Lines, with a title and a plot.")
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="List the films you have added.")] = False,
    encoding: Encoding = None,
    as_json: JsonOption = False,
) -> None:
    """Add films of your own to the catalogue, or update them."""
    if show == (file is not None):
        raise InputError("Give a file of films to add, or --list to see those you have added.")
    own_films = open_finder(context).own_films
    if file is None:
        films = own_films.list()
        if as_json:
            return print_json(
                [
                    {"film_id": f.film_id, "title": f.title, "year": f.year, "file": s}
                    for f, s in films
                ]
            )
        lines = [f"{film.label}  [{film.film_id}; {source}]" for film, source in films]
        return say("\n".join(lines) or "You have added no films.")
    with progress_bars() as progress:
        report = own_films.add(file, progress, encoding=encoding)
    if as_json:
        return print_json(report.to_json())
    _show("Rows left out", report.bad)
    for note in report.notes:
        say(note)
    say(f"Added {report.added}, updated {report.updated}, unchanged {report.unchanged}.")
    if report.in_catalog:
        say(f"The catalogue already had {report.in_catalog} of them; each stays one film.")
    return None


def remove(
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(help="Titles, ids, or the names of files that you added.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove all your own films.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Remove films that you added. The catalogue's own records come back."""
    if everything == bool(names):
        raise InputError("Name the films to remove, or give --all.")
    own_films = open_finder(context).own_films
    with progress_bars() as progress:
        films = own_films.remove(*names or (), everything=everything, progress=progress)
    if as_json:
        print_json([{"film_id": f.film_id, "title": f.title, "year": f.year} for f in films])
    else:
        say(f"Removed {films[0].label}." if len(films) == 1 else f"Removed {len(films)} films.")


@history_app.command("list")
def list_history(
    context: typer.Context,
    mark: Annotated[Mark | None, typer.Option("--only", help="Only films marked so.")] = None,
    unmatched: Annotated[bool, typer.Option("--unmatched", help="Only rows with no film.")] = False,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """List your films, the latest first."""
    entries = [
        entry
        for entry in open_finder(context).history(user).list()
        if (not mark or mark in entry["kinds"]) and not (unmatched and entry["film_id"])
    ]
    if as_json:
        return print_json(entries)
    for entry in entries:
        facts = [kind.replace("_", " ") for kind in entry["kinds"]]
        facts += [entry["rating"] and f"{entry['rating']:g}/5", entry["date"]]
        if not entry["in_catalog"]:
            facts.append("not in this catalogue" if entry["film_id"] else "unmatched")
        year = f" ({entry['year']})" if entry["year"] else ""
        say(f"{entry['title']}{year}: {', '.join(filter(None, facts))}")
    return None if entries else say("Nothing here. `moviefinder import FILE` reads a history.")


@history_app.command()
def correct(
    context: typer.Context,
    title: Annotated[str, typer.Argument(help="The title as your file has it.")],
    film: Annotated[str | None, typer.Argument(help="The right film: a title, id or link.")] = None,
    no_film: Annotated[bool, typer.Option("--none", help="Leave the row unmatched.")] = False,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Change the film that an imported row stands for."""
    from moviefinder.titles.matcher import film_json

    if no_film == (film is not None):
        raise InputError("Give the right film, or --none.")
    found = open_finder(context).history(user).correct(title, film)
    if as_json:
        print_json({"title": title, "film": film_json(found) if found else None})
    else:
        say(f"{title} is now {found.label if found else 'unmatched'}.")


@history_app.command()
def rematch(
    context: typer.Context, user: UserOption = "local", as_json: JsonOption = False
) -> None:
    """Try the unmatched rows again, after the catalogue has grown."""
    count = open_finder(context).history(user).match_pending()
    if as_json:
        print_json({"matched": count})
    else:
        say(f"Rows matched: {count}.")


@history_app.command()
def export(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A new .csv or .xlsx file; without it, CSV is printed.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Write your history as a spreadsheet that `import` reads back."""
    history = open_finder(context).history(user)
    if file is None and as_json:
        print_json(history.list())
    elif file is None:
        sys.stdout.buffer.write(history.export())
    elif file.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{file} must end in .csv or .xlsx. For JSON, use `history list --json`.")
    else:
        content = history.export("xlsx" if file.suffix.lower() == ".xlsx" else "csv")
        try:
            with file.open("wb" if force else "xb") as stream:
                stream.write(content)
        except OSError as error:
            fix = (
                "Add --force to replace it."
                if file.is_file() and not force
                else "Choose another path."
            )
            raise InputError(f"Cannot write {file}: {error.strerror}. {fix}") from None
        if as_json:
            print_json({"file": str(file)})
        else:
            say(f"Wrote {file}.")


@history_app.command()
def undo(context: typer.Context, user: UserOption = "local", as_json: JsonOption = False) -> None:
    """Take back the last import, correction or change of taste."""
    undone = open_finder(context).history(user).undo()
    if as_json:
        print_json({"undone": undone})
    else:
        say(f"Took back {undone}." if undone else "There is nothing to undo.")


@history_app.command()
def erase(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Forget all your tastes and imports, for good."""
    if not yes:
        typer.confirm("Erase your whole history? This cannot be undone.", abort=True, err=True)
    open_finder(context).history(user).erase()
    if as_json:
        print_json({"erased": True})
    else:
        say("Your history is erased.")


def _show(heading: str, rows: Sequence[object]) -> None:
    if rows:
        say(f"{heading} ({len(rows)}):")
        for row in rows:
            say(f"  {row}")
