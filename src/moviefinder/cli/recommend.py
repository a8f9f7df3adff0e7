"""`recommend`."""

from typing import Annotated

import typer

from moviefinder.cli.common import JsonOption, UserOption, open_finder, print_json, say, warn
from moviefinder.errors import InputError


def recommend(
    context: typer.Context,
    wishes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WISHES]", help="Such as: a 90s comedy under 100 minutes."),
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Films like this title or id.")
    ] = None,
    trending: Annotated[
        bool, typer.Option("--trending", help="Trending films, or without TMDB popular ones.")
    ] = False,
    limit: Annotated[int | None, typer.Option(help="How many films to list.")] = None,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Suggest what to watch next: for you, like one film, or popular now."""
    from moviefinder.replies import finding

    if like is not None and trending:
        raise InputError("Give either --like or --trending.")
    lists, wished = open_finder(context).recommendations(user), " ".join(wishes or ())
    if like is not None:
        found = lists.similar(like, limit, wished)
    else:
        found = (lists.trending if trending else lists.for_me)(limit, wished)
    if as_json:
        print_json(found)
    elif found:
        say(finding.paragraphs(finding.film_list(found, False), finding.credits_of(found)))
    for notice in found.notices:
        warn(f"Note: {notice}")
