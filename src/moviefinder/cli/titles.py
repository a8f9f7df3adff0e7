"""The commands that match titles and compare lists."""

from pathlib import Path
from typing import Annotated, Any

import typer

from moviefinder.cli.common import JsonOption, open_finder, print_json, say
from moviefinder.errors import InputError


def match(
    context: typer.Context,
    titles: Annotated[list[str], typer.Argument(help="Titles, file names, ids or links.")],
    against: Annotated[
        str | None, typer.Option(help="Compare the one title with this text instead.")
    ] = None,
    about: Annotated[
        str | None, typer.Option("--context", help="What a model should know of the two texts.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find films in the catalogue by name, or tell whether two names are one film."""
    if against is not None:
        if len(titles) > 1:
            raise InputError("--against compares one title. Put quotes around a title with spaces.")
        verdict = open_finder(context).compare.semantic(titles[0], against, about)
        if as_json:
            return print_json(verdict)
        return say(f"{'The same film' if verdict['match'] else 'No match'}: {_why(verdict)}")
    if about is not None:
        raise InputError("--context goes with --against.")
    matches = open_finder(context).match(*titles)
    if as_json:
        return print_json(matches)
    for found in matches:
        if film := found["film"]:
            how = "exact" if found["match_type"] == "exact" else f"{found['confidence']:.0%} sure"
            say(f"{found['query']} -> {_label(film)}  [{film['film_id']}; {how}]")
        else:
            say(f"{found['query']} -> {found.get('problem', 'no match')}")
        if others := ", ".join(map(_label, found["alternatives"])):
            say(f"  {'also' if film else 'nearest'}: {others}")
    return None


def compare(
    context: typer.Context,
    expected: Annotated[Path, typer.Argument(help="The list of what should be there.")],
    actual: Annotated[
        Path | None, typer.Argument(help="The list of what is there; without it, the catalogue.")
    ] = None,
    inventory: Annotated[
        bool, typer.Option("--inventory", help="Only look up each name of the first list.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Compare two lists of films, such as a shelf of discs and its list."""
    from moviefinder.files.item_lists import read_items

    finder = open_finder(context)
    first = read_items(expected, finder.settings.imports)
    second = read_items(actual, finder.settings.imports) if actual else None
    if inventory or second is None:
        names = None if second is None else [item["name"] for item in second]
        result = finder.compare.inventory([item["name"] for item in first], names)
        show = _show_inventory
    else:
        result, show = finder.compare.order(first, second), _show_order
    (print_json if as_json else show)(result)


def _label(film: dict[str, Any]) -> str:
    return f"{film['title']} ({film['year']})" if film["year"] else str(film["title"])


def _why(verdict: dict[str, Any]) -> str:
    return f"{verdict['reasoning']} ({verdict['confidence']:.0%})"


def _show_inventory(result: dict[str, Any]) -> None:
    for row in result["results"]:
        why = f"  [{_why(row)}]" if row["match_type"] == "semantic" else ""
        say(f"{row['item']} -> {row['match'] or 'no match'}{why}")
    say(f"{result['summary']['matched']} of {result['summary']['total']} matched.")


def _show_order(result: dict[str, Any]) -> None:
    for pair in result["matched"]:
        if pair["match_type"] == "semantic":
            say(f"Matched: {pair['detected']} as {pair['expected']}  [{_why(pair)}]")
    for fault in ("missing", "extra"):
        for item in result[fault]:
            say(f"{fault.title()}: {item['name']} x{item['quantity']}")
    for pair in result["quantity_mismatches"]:
        wanted, found = pair["expected_quantity"], pair["detected_quantity"]
        say(f"Quantity: {pair['expected']}, expected {wanted}, found {found}")
    say(f"{result['status'].title()}: {len(result['matched'])} matched in full.")
