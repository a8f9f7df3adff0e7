"""Read what a model wrote, trusting none of it."""

import json
import math
import re
from typing import Any

from moviefinder.language.text import printable, shorten

_THOUGHT = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL)
_UNOPENED_THOUGHT = re.compile(r"\A.*</think>", re.DOTALL)
_LINK = re.compile(r"(?:\b[a-z]+:)?//[^\s<>\"')\]]+|\bwww\.[^\s<>\"')\]]+", re.IGNORECASE)
_MOST_TRIES = 20


class BadReply(Exception):
    """The model answered, but not with anything usable."""


def spoken(text: str) -> str:
    """The text without the model's thinking."""
    return printable(_UNOPENED_THOUGHT.sub("", _THOUGHT.sub("", text))).strip()


def first_object(text: str) -> dict[str, Any] | None:
    """The first JSON object, whatever fences or prose surround it."""
    for opening in list(re.finditer(r"\{", text))[:_MOST_TRIES]:
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(
                text, opening.start()
            )[0]
        except (ValueError, RecursionError):
            continue
        return found
    return None


def links_in(text: str) -> list[str]:
    return [link.rstrip(".,;:!?") for link in _LINK.findall(text)]


def as_text(value: Any, limit: int) -> str:
    text = " ".join(printable(value).split()) if isinstance(value, str) else ""
    return "" if text.lower() in ("none", "null", "n/a", "unknown") else shorten(text, limit)


def as_number(value: Any) -> float | None:
    try:
        number = float(value.rstrip("%") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def as_whole(value: Any, least: int, most: int) -> int | None:
    number = as_number(value)
    return int(number) if number is not None and least <= number <= most else None


def as_chance(value: Any) -> float:
    """Asked for a percentage, some models give a fraction."""
    number = max(as_number(value) or 0.0, 0.0)
    return number if number < 1 else min(number / 100, 1.0)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
