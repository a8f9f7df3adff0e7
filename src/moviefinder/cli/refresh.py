"""The `refresh` command."""

from typing import Annotated

import typer

from moviefinder.cli.common import JsonOption, open_finder, print_json, progress_bars, say

_SINCE_HELP = "The first release year to fetch. The default is wikimedia.refresh_since."


def refresh(
    context: typer.Context,
    since: Annotated[int | None, typer.Option(metavar="YEAR", help=_SINCE_HELP)] = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch new and changed films from Wikidata and Wikipedia, and mend short plots."""
    with progress_bars() as progress:
        report = open_finder(context).refresh(since, progress)
    if as_json:
        print_json(report)
        return
    if report["resumed"]:
        say(f"Resumed the refresh from {report['since']} on.")
    skipped = f", {report['skipped']:,} unreadable" if report["skipped"] else ""
    say(f"Articles: {report['checked']:,} checked, {report['fetched']:,} new or changed{skipped}.")
    say(
        f"Films: {report['added']:,} added, {report['updated']:,} updated, "
        f"{report['mended']:,} of those with a mended plot."
    )
