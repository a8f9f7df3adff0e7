"""`setup`, `doctor` and `drop`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from moviefinder.cli.common import JsonOption, open_finder, print_json, progress_bars, say
from moviefinder.errors import InputError

if TYPE_CHECKING:
    from moviefinder.indexing.full_build import SetupReport


def setup(
    context: typer.Context,
    mirror: Annotated[
        str | None, typer.Option(metavar="DIR_OR_URL", help="Another copy of the sources.")
    ] = None,
    starter: Annotated[
        bool, typer.Option("--starter", help="Index the starter alone, with no download.")
    ] = False,
    only: Annotated[
        str | None, typer.Option(metavar="FILE", help="Index your own films and no others.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Download the catalogue of about 100,000 films and build the index."""
    finder = open_finder(context)
    with progress_bars() as progress:
        report = finder.setup(starter=starter, mirror=mirror, only=only, progress=progress)
    if as_json:
        print_json(report)
    else:
        say(describe(report))


def describe(report: "SetupReport") -> str:
    lines = [f"Indexed {report['films']:,} films. Coverage by field:"]
    lines += [f"  {name:<10} {share:>4.0%}" for name, share in report["coverage"].items()]
    if "movielens" in report["sources"]:
        lines.append(
            "MovieLens forbids commercial use; catalog.use_movielens: false leaves it out."
        )
    return "\n".join(lines)


def doctor(context: typer.Context, as_json: JsonOption = False) -> None:
    """Try the index, the encoder, each stage's model, TMDB and tracing."""
    checks = open_finder(context).doctor()
    if as_json:
        print_json(checks)
    else:
        for check in checks:
            say(f"{'ok' if check['ok'] else 'FAILED':<7}{check['name']}: {check['detail']}")
    raise typer.Exit(not all(check["ok"] for check in checks))


def drop(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Delete the index. Conversations, tastes, your own films and the downloads stay."""
    finder = open_finder(context)
    try:
        if not (yes or typer.confirm(f"Delete the index in {finder.settings.home}?", err=True)):
            raise typer.Abort
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise InputError("Nothing was deleted. Pass --yes to confirm.") from None
    dropped = finder.drop()
    if as_json:
        print_json({"dropped": dropped})
    else:
        say("Deleted the index." if dropped else "There is no index to delete.")
