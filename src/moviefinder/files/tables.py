"""Read CSV, xlsx, JSON, JSON Lines or a plain list into rows with known column names."""

import csv
import io
import json
import re
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import chain, islice
from typing import Any, NamedTuple

from moviefinder.errors import InputError
from moviefinder.files.opening import LINES_A_ROW, File, check_rows, check_squeeze, open_zip
from moviefinder.language.text import fold, printable
from moviefinder.settings.sections import ImportSettings

Columns = Mapping[str, str]
"""Each column's usual headings, best first, as `heading_key` writes them. "title" is required."""

_HEADER_ROWS = 60
_MAX_COLUMNS, _LONGEST_CELL = 200, 1000
_BULLET = re.compile(r"(?:[-*+\u2022]\s+)?(?:\[[ xX]?\]\s+)?(?:\d{1,4}[.)]\s+(?=\S))?")
_DATUM = re.compile(r"tt\d+|https?://.*|\d{4}")
_NO_FILM = re.compile(r"#+ .*|[-=_*\s,;]*|.*:|sep=.")


class Row(NamedTuple):
    line: int
    """In a JSON list, the item's number."""
    cells: dict[str, str]
    """Only those that are filled."""
    problem: str | None = None


class Table(NamedTuple):
    rows: list[Row]
    headings: frozenset[str] = frozenset()
    """All of them, as keys; none for a plain list."""
    unused: tuple[str, ...] = ()
    """The headings, as written, of the columns that were not read."""


class _Record(NamedTuple):
    line: int
    values: Sequence[str]
    problem: str | None = None


def heading_key(heading: str) -> str:
    return re.sub(r"\(s\)|[\W_]", "", fold(heading))


def read_table(file: File, columns: Columns, limits: ImportSettings) -> Table:
    """The form is told from the content. Without a header, each line is a title."""
    if file.is_workbook:
        return _read_workbook(file, columns, limits)
    text = file.text()
    check_rows(max(text.count("\n"), text.count("{")) // LINES_A_ROW, file.name, limits)
    if text.startswith("//"):
        text = re.sub(r"(?m)^//.*", "", text)
    if re.match(r'\s*(?:\[\s*)?\{\s*["\'}]|\s*\[\s*["\]]', text):
        if file.more:
            raise InputError(f"{file.name} holds JSON. End its name with .json.")
        return _read_json(file.name, text, columns, limits)
    first = text.split("\n")
    lines = chain(first, chain.from_iterable(piece.split("\n") for piece in file.more))
    tops = {mark: list(islice(_records(first, mark), _HEADER_ROWS)) for mark in ",;\t|"}
    headers = {mark: _header(top, columns) for mark, top in tops.items()}
    mark = max(headers, key=lambda mark: headers[mark][0])
    if headers[mark][0]:
        return _under_header(_records(lines, mark), headers[mark][1], file.name, columns, limits)
    for mark, top in tops.items():
        if "imdb" in columns and top and all(len(r.values) > 2 and _imdb_id(r) for r in top):
            return _ids_alone(_records(lines, mark), file.name, limits)
    for top in tops.values():
        _refuse_unknown_columns(top, file.name, columns)
    return _plain_list(enumerate(lines, 1), file.name, columns, limits)


def _records(lines: Iterable[str], delimiter: str) -> Iterator[_Record]:
    """The rows that are not empty. After a broken one, reading goes on from its second line."""
    unread, again, taken, number = iter(lines), deque[str](), list[str](), 1

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(unread, None)) is not None:
            taken.append(line)
            yield f"{line}\n"

    while True:
        try:
            for values in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                if "".join(values).strip():
                    yield _Record(number, values)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            yield _loose_record(number, taken[0], delimiter, str(error))
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _loose_record(number: int, line: str, delimiter: str, error: str) -> _Record:
    """Quotes that open a cell and close within it are text: `"Crocodile" Dundee`."""
    if "limit" in error and len(line) > csv.field_size_limit():
        return _Record(number, [line[:80]], f"a cell is over {csv.field_size_limit():,} characters")
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return _Record(number, [line[:80]], "a quotation mark is not closed")
    return _Record(number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))


def _positions(headings: Sequence[str], columns: Columns) -> dict[str, int]:
    keys = [heading_key(heading[:100]) for heading in headings[:_MAX_COLUMNS]]
    return {
        column: keys.index(found)
        for column, usual in columns.items()
        if (found := next((key for key in fold(usual).split() if key in keys), None))
    }


def _header(top: Sequence[_Record], columns: Columns) -> tuple[int, int]:
    """How many known columns the likeliest header has, and its line."""
    best = (0, 0)
    for record in top:
        if record is not top[0] and any(_DATUM.fullmatch(value.strip()) for value in record.values):
            continue  # A row whose type is "Movie" is no header.
        found = _positions(record.values, columns)
        cells = sum(bool(value.strip()) for value in record.values)
        # Far down a list, "Movie, The" is a film and not a header.
        is_ids = record is top[0] and found.keys() & {"imdb", "tmdb"}
        if (is_ids or ("title" in found and cells > 1)) and (len(found) > 1 or record in top[:5]):
            # A Letterboxd list describes itself in a first table, which has no Position.
            rank = len(found) + 9 * ("position" in map(heading_key, record.values[:_MAX_COLUMNS]))
            best = max(best, (rank, -record.line))
    return best[0], -best[1]


def _under_header(
    records: Iterator[_Record], line: int, name: str, columns: Columns, limits: ImportSettings
) -> Table:
    header = next(record for record in records if record.line == line).values
    positions, rows = _positions(header, columns), list[Row]()
    width = max(at + 1 for at, heading in enumerate(header) if heading.strip())
    for number, values, problem in records:
        check_rows(len(rows) + 1, name, limits)
        if values == header:
            continue
        if problem:
            rows.append(Row(number, {"title": _cell(values[0], "title")}, problem))
            continue
        if any(map(str.strip, values[max(width, len(header)) :])):
            problem = "it has more cells than the header; put quotes around cells with a separator"
        cells = {
            column: _cell(values[at], column)
            for column, at in positions.items()
            if at < len(values)
        }
        is_short = len(values) < width and positions.get("title", 0) > 0
        if is_short and re.fullmatch(r"-?\d+", cells.get("title", "")):
            problem = "it has fewer cells than the header, so its columns seem to have shifted"
        rows.append(Row(number, {column: cell for column, cell in cells.items() if cell}, problem))
    return Table(rows, frozenset(map(heading_key, header)), _unused(header, positions))


def _unused(headings: Sequence[str], positions: Mapping[str, int]) -> tuple[str, ...]:
    others = (name for at, name in enumerate(headings) if at not in positions.values())
    return tuple(filter(None, (_clean(name[:40]) for name in islice(others, _MAX_COLUMNS))))


def _imdb_id(record: _Record) -> str:
    return next((value for value in record.values if re.fullmatch(r"\s*tt\d{7,9}\s*", value)), "")


def _ids_alone(records: Iterator[_Record], name: str, limits: ImportSettings) -> Table:
    """With no header, nothing tells what the other cells are."""
    rows = [
        Row(record.line, {"imdb": _imdb_id(record).strip()}, record.problem)
        for record in islice(records, limits.max_rows + 1)
    ]
    check_rows(len(rows), name, limits)
    return Table(rows, unused=("all but the IMDb ids, as there is no header",))


def _refuse_unknown_columns(top: Sequence[_Record], name: str, columns: Columns) -> None:
    widths = Counter(sum(bool(value.strip()) for value in record.values) for record in top)
    is_wide = sum(count for width, count in widths.items() if width > 2) > 0.7 * len(top)
    if len(top) > 1 and (is_wide or len(_positions(top[0].values, columns)) > 1):
        first = next(record for record in top if len(record.values) > 1 + is_wide)
        raise InputError(
            f"{name} has no column of titles. Line {first.line} has: "
            f"{printable(', '.join(first.values))[:200]}. Head the column with Title."
        )


def _plain_list(
    lines: Iterable[tuple[int, str]], name: str, columns: Columns, limits: ImportSettings
) -> Table:
    rows: list[Row] = []
    first = True
    for number, line in lines:
        text = _clean(line[:1000])
        if _NO_FILM.fullmatch(text):
            continue
        if not (first and heading_key(text) in columns["title"].split()):
            check_rows(len(rows) + 1, name, limits)
            text = re.sub(r"[\t;|]+", " ", _BULLET.sub("", text, 1)).strip(", ")
            if text.startswith('"'):
                text = re.sub(r'^"(.*)"(?=$|[ ,]+"?\d{4})(.*?)"?$', r"\1\2", text).replace(
                    ',"', " "
                )
            rows.append(Row(number, {"title": text} if text else {}))
        first = False
    return Table(rows)


def _read_workbook(file: File, columns: Columns, limits: ImportSettings) -> Table:
    import openpyxl

    with open_zip(file, limits) as archive, warnings.catch_warnings(action="ignore"):
        check_squeeze(archive.infolist(), file.name)
        try:
            book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
            sheets = [_sheet(sheet, file.name, limits) for sheet in book.worksheets]
        except InputError:
            raise
        except Exception as error:  # openpyxl lets its parsers' errors of many kinds through.
            raise InputError(f"{file.name} is not a readable workbook. Save it again.") from error
    sheets = [records for records in sheets if records] or [[]]
    records = max(sheets, key=lambda records: _header(records[:_HEADER_ROWS], columns)[0])
    known, line = _header(records[:_HEADER_ROWS], columns)
    if known:
        width = max(len(record.values) for record in records)
        padded = (r._replace(values=[*r.values, *[""] * (width - len(r.values))]) for r in records)
        return _under_header(padded, line, file.name, columns, limits)
    _refuse_unknown_columns(records[:_HEADER_ROWS], file.name, columns)
    return _plain_list(((r.line, "\t".join(r.values)) for r in records), file.name, columns, limits)


def _sheet(sheet: Any, name: str, limits: ImportSettings) -> list[_Record]:
    sheet.reset_dimensions()  # Some programs record the sheet's size wrongly.
    records = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(value is not None for value in values):
            records.append(_Record(number, [_text(value) for value in values[:_MAX_COLUMNS]]))
            check_rows(len(records) - _HEADER_ROWS, name, limits)
        check_rows(number // 50, name, limits)
    return records


def _read_json(name: str, text: str, columns: Columns, limits: ImportSettings) -> Table:
    rows: list[Row] = []
    headings: set[str] = set()
    layouts: dict[tuple[str, ...], dict[str, int]] = {}
    for number, item in _json_items(name, text, columns):
        check_rows(len(rows) + 1, name, limits)
        if isinstance(item, str):
            item = {"title": item}
        if not isinstance(item, dict):
            rows.append(Row(number, {}, "it is not a valid JSON object"))
            continue
        item = _flattened(item)
        if (keys := tuple(item)) not in layouts:
            layouts[keys] = _positions(keys, columns)
            headings.update(map(heading_key, keys))
        cells = {column: _clean(_text(item[keys[at]])) for column, at in layouts[keys].items()}
        rows.append(Row(number, {column: cell for column, cell in cells.items() if cell}))
    unused = (name for keys, positions in layouts.items() for name in _unused(keys, positions))
    return Table(rows, frozenset(headings), tuple(dict.fromkeys(unused)))


def _flattened(item: dict[str, Any]) -> dict[str, Any]:
    """Trakt and its like nest a film in an event, and its ids in the film."""
    for kind in ("movie", "show"):
        if isinstance(inner := item.get(kind), dict):
            ids = inner["ids"] if isinstance(inner.get("ids"), dict) else {}
            named = {"title": inner.get("title"), "year": inner.get("year")}
            outer = {key: value for key, value in item.items() if not isinstance(value, dict)}
            ids = {"imdb_id": ids.get("imdb"), "tmdb_id": ids.get("tmdb")}
            return {"type": kind, **outer, **named, **ids}
    return item


def unused_columns(table: Table, name: str) -> list[str]:
    return [f"Columns of {name} that were not used: {', '.join(table.unused)}."] * bool(
        table.unused
    )


def _json_items(name: str, text: str, columns: Columns) -> Iterator[tuple[int, object]]:
    try:
        whole = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if not any(isinstance(_json_line(line), dict) for _, line in lines[:2]) or "[" in text[:1]:
            raise InputError(f"{name} is not valid JSON: {error}.") from None
        return ((number, _json_line(line)) for number, line in lines)
    if isinstance(whole, dict):
        lists = [v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        found = _positions(list(whole), columns)
        if "title" in found and isinstance([*whole.values()][found["title"]], str):
            whole = next(
                (v for v in lists if len(_positions([*v[0]], columns)) >= len(found)), [whole]
            )
        else:
            whole = max(lists, key=len) if lists else list(whole.values())
    return enumerate(whole, 1)


def _json_line(line: str) -> object:
    try:
        value = json.loads(line.strip().lstrip("\ufeff").removesuffix(","), strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(_text(item) for item in value if not isinstance(item, list))
    if isinstance(value, dict):
        return str(value.get("name") or "")
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, float):
        return f"{value:.12g}".removesuffix("nan")
    return "" if value is None else str(value)


def _cell(value: str, column: str) -> str:
    """A history has no long cell, and so its rows cannot fill the memory."""
    return _clean(value if column in ("plot", "cast") else value[:_LONGEST_CELL])


def _clean(cell: str) -> str:
    return printable(cell).replace("\xa0", " ").replace("\u200b", "").strip()
