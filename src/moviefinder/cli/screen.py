"""Show replies in a terminal as they are written."""

import re
from collections.abc import Iterable
from typing import Any

from rich.console import Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from moviefinder.cli.common import console, say
from moviefinder.language.text import printable

_ACTIVITIES = {
    "plan": "Thinking",
    "search": "Searching",
    "enrich": "Looking up the details",
    "answer": "Reading up",
    "recommend": "Choosing",
}
_STYLES = {
    r"^\d+\. .*?(?= · |$)": "bold",
    r"(?<= · )<?\d+%": "green",
    r"^- [AB]\. .*?\?": "cyan",
    r"^Note: .*": "yellow",
    r"^(?:Source:|This product uses) .*": "dim",
}


def show_text(text: str, matched: Iterable[str] = ()) -> None:
    if console().is_terminal:
        console().print(Padding(_styled(text, matched), (1, 0), expand=False))
    else:
        say(f"{text}\n")


def show_reply(events: Iterable[dict[str, Any]]) -> None:
    written, spinner = "", Spinner("dots", "Reading")
    with Live(spinner, console=console(), transient=True) as live:
        for event in events:
            if event["type"] == "stage":
                spinner.update(
                    text=Text(event.get("detail") or _ACTIVITIES.get(event["stage"], ""))
                )
            elif event["type"] == "text":
                written += event["text"]
                # Only the end fits while it grows; the whole is printed once it is there.
                newest = _styled(written, ()).renderables[-max(console().height // 3, 1) :]
                live.update(Group(*newest, spinner))
    reply = event["reply"]
    show_text(reply.text, (word for each in reply.candidates for word in each["matched"]))


def _styled(text: str, matched: Iterable[str]) -> Group:
    words = "|".join(map(re.escape, matched))
    lines: list[RenderableType] = []
    for plain in printable(text).split("\n"):
        line = Text(plain.strip())
        if plain.startswith("   "):
            line.stylize("dim")
            if words:
                line.highlight_regex(rf"(?i)\b(?:{words})\b", "not dim underline")
            lines.append(Padding(line, (0, 0, 0, 3), expand=False))
            continue
        for pattern, style in _STYLES.items():
            line.highlight_regex(pattern, style)
        lines.append(line)
    return Group(*lines)
