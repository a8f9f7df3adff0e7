"""Read a list of names and quantities, for comparing."""

import re
from typing import Any

from moviefinder.errors import InputError
from moviefinder.files import cells
from moviefinder.files.cells import BadCell, Problem
from moviefinder.files.opening import Source, open_file
from moviefinder.files.tables import Row, read_table
from moviefinder.settings.sections import ImportSettings

_COLUMNS = {
    "title": f"{cells.TITLE_HEADINGS} item",
    "year": cells.YEAR_HEADINGS,
    "quantity": "quantity qty count copies",
}
# The x must touch its number, since "Jason X 2" and "4 x 4" are titles.
_COUNTED = re.compile(
    r"(?P<before>\d{1,3})[x\xd7] (?P<name>.+)|(?P<named>.+) [x\xd7](?P<after>\d{1,3})"
)


def read_items(source: Source, limits: ImportSettings) -> list[dict[str, Any]]:
    """Each row as `{name, quantity}`. One bad row refuses the list, as it would skew the result."""
    file = open_file(source, limits)
    items = []
    for row in read_table(file, _COLUMNS, limits).rows:
        try:
            items.append(_item(row))
        except BadCell as error:
            problem = Problem(file.name, row.line, row.cells.get("title", ""), str(error))
            raise InputError(f"{problem}. Correct the row, or delete it.") from None
    if len(items) > 1 and items[-1]["name"].lower().rstrip(":") in ("total", "sum"):
        is_sum = items[-1]["quantity"] == sum(item["quantity"] for item in items[:-1])
        return items[:-1] if is_sum else items
    return items


def _item(row: Row) -> dict[str, Any]:
    if row.problem:
        raise BadCell(row.problem)
    name, year = cells.read_title(row.cells.get("title")), cells.read_year(row.cells.get("year"))
    written = row.cells.get("quantity", "1")
    if "quantity" not in row.cells and (counted := _COUNTED.fullmatch(name)):
        name, written = counted["name"] or counted["named"], counted["before"] or counted["after"]
    if re.fullmatch(r"\d+[.,]\d{3}", written):
        raise BadCell(
            f"the quantity {written!r} could be thousands or a decimal; write digits only"
        )
    quantity = cells.read_number(written)
    if not quantity or not quantity.is_integer():
        raise BadCell(f"the quantity {written[:40]!r} is not a whole number of 1 or more")
    return {"name": f"{name} ({year})" if year else name, "quantity": int(quantity)}
