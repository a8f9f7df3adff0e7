"""The conversation in a terminal, and the list of earlier ones."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from moviefinder.cli.common import (
    JsonOption,
    UserOption,
    console,
    open_finder,
    print_json,
    progress_bars,
    say,
    warn,
)
from moviefinder.cli.index import describe
from moviefinder.errors import MovieFinderError, NotFoundError

if TYPE_CHECKING:
    from moviefinder.conversations.conversation import Conversation
    from moviefinder.finder import MovieFinder

_LEAVING = ("quit", "exit", "/quit", "/exit", ":q")


def chat(
    context: typer.Context,
    resume: Annotated[
        str | None, typer.Option(metavar="ID", help="Go on with this conversation, or the last.")
    ] = None,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """Find a film in conversation. Ctrl-C stops a reply; Ctrl-D or "quit" leaves."""
    from moviefinder.cli.screen import show_reply, show_text
    from moviefinder.replies.finding import INVITATION

    finder = open_finder(context)
    conversation = _resumed(finder, resume, user) if resume else None
    if sys.stdin.isatty() and not as_json:
        _offer_download(finder)
    if not as_json:
        last = conversation.turns()[-1:] if conversation else []
        show_text(last[0]["reply"]["text"] if last else INVITATION)
    for message in _messages():
        try:
            conversation = conversation or finder.conversation(user=user)
            if as_json:
                print(json.dumps(conversation.send(message).to_json()), flush=True)
            else:
                show_reply(conversation.stream(message))
        except KeyboardInterrupt:
            warn("\nStopped.")
        except MovieFinderError as error:
            if not sys.stdin.isatty():
                raise
            warn(f"Error: {error}")
    if conversation:
        warn(f"To go on: moviefinder chat --resume {conversation.id}")


def conversations(
    context: typer.Context,
    show: Annotated[str | None, typer.Option(metavar="ID", help="Print this one.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="ID", help="Delete this one.")] = None,
    user: UserOption = "local",
    as_json: JsonOption = False,
) -> None:
    """List, show or delete stored conversations."""
    finder = open_finder(context)
    result: object
    if delete:
        _resumed(finder, delete, user).delete()
        result, text = {"deleted": delete}, "Deleted."
    elif show:
        result = turns = _resumed(finder, show, user).turns()
        text = "\n\n".join(f"> {turn['message']}\n\n{turn['reply']['text']}" for turn in turns)
    else:
        result = summaries = finder.conversations(user=user)
        text = "\n".join(
            f"{each['id']}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(each['updated']))}  "
            f"{each['turns']:>3} turns  {each['title']}"
            for each in summaries
        )
    if as_json:
        print_json(result)
    else:
        say(text or "Nothing yet.")


def _resumed(finder: "MovieFinder", name: str, user: str) -> "Conversation":
    if name == "last":
        if not (summaries := finder.conversations(user=user)):
            raise NotFoundError("There is no conversation yet. Run `moviefinder` to start one.")
        name = summaries[0]["id"]
    return finder.conversation(name, user=user, create=False)


def _offer_download(finder: "MovieFinder") -> None:
    status, declined = finder.catalog_status(), finder.settings.home / "download-declined"
    if not status["starter"] or declined.exists():
        return
    say(f"This is the starter catalogue of {status['films']} films.")
    try:
        if not typer.confirm("Download all 100,000 now (about 210 MB, a few minutes)?"):
            with suppress(OSError):
                declined.touch()
            say("You can run `moviefinder setup` at any time.")
            return
        with progress_bars() as progress:
            report = finder.setup(progress=progress)
        say(describe(report))
    except (KeyboardInterrupt, typer.Abort):
        warn("\nStopped. `moviefinder setup` resumes the download.")
    except MovieFinderError as error:
        warn(f"{error} Going on with the starter.")


def _messages() -> Iterator[str]:
    for line in _typed_lines() if sys.stdin.isatty() and console().is_terminal else sys.stdin:
        if line.strip().lower() in _LEAVING:
            return
        if line.strip():
            yield line


def _typed_lines() -> Iterator[str]:
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession([("bold ansicyan", "> ")])
    while True:
        try:
            yield session.prompt()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not session.default_buffer.text:  # Otherwise Ctrl-C only clears the line.
                return
