"""Write rows so that a spreadsheet shows their text as text."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Literal

from moviefinder.errors import InputError

Format = Literal["csv", "xlsx"]
Cell = str | int | float | None

# A formula, or a title that would become a number, date or time: "007", "9/11", "11:14".
_MISREAD = re.compile(r"[-=+@\t\r]|(?![1-9]\d{0,8}$|\d{4}-\d\d-\d\d$)\d[\d\W]*$")


def write_sheet(rows: Sequence[Sequence[Cell]], form: Format) -> bytes:
    if form == "xlsx":
        return _workbook(rows)
    if form != "csv":
        raise InputError(f"Cannot export as {form!r}. Choose csv or xlsx.")
    text = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that parts cells at semicolons.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [f"'{cell}" if isinstance(cell, str) and _MISREAD.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Films")
    for row in rows:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"
        sheet.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
