"""JSON schemas for replies. Their bounds keep a small model from running on."""

from collections.abc import Sequence
from typing import Any

Shape = dict[str, Any]
FLAG: Shape = {"type": "boolean"}


def record(**fields: Shape) -> Shape:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def text(most: int) -> Shape:
    return {"type": "string", "maxLength": most}


def whole(least: int, most: int) -> Shape:
    return {"type": "integer", "minimum": least, "maximum": most}


def choice(options: Sequence[str]) -> Shape:
    return {"type": "string", "enum": list(options)}


def several(item: Shape, most: int, least: int = 0) -> Shape:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}
