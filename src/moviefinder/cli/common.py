"""What all commands share: options, output and progress bars."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moviefinder.infra.progress import Progress
from moviefinder.language.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from moviefinder.finder import MovieFinder

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
UserOption = Annotated[str, typer.Option(help="Whose history and conversations to use.")]


def open_finder(context: typer.Context, **overrides: Any) -> "MovieFinder":
    """The finder for this command, closed when the command ends."""
    from moviefinder.finder import MovieFinder
    from moviefinder.settings import Settings

    return context.with_resource(MovieFinder(Settings(**(context.obj or {}), **overrides)))


@cache
def console(*, stderr: bool = False) -> "Console":
    """Markup is off, so that brackets in users' text stay text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


class _ProgressBars(Progress):
    def __init__(self, bars: "Bars") -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}

    def update(self, stage: str, done: int, total: int) -> None:
        if stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage)
            if self._bars.disable:
                warn(f"{stage}...")
        self._bars.update(self._tasks[stage], completed=done, total=total)

    def warn(self, message: str) -> None:
        self._bars.console.print(f"Warning: {printable(message)}", style="yellow", soft_wrap=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on standard error, or a line a stage where that is no terminal."""
    from rich.progress import Progress as Bars

    screen = console(stderr=True)
    with Bars(console=screen, disable=not screen.is_terminal, redirect_stdout=False) as bars:
        yield _ProgressBars(bars)
