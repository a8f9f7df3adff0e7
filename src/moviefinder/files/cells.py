"""Read the values in a row. Each reader raises `BadCell` with words fit for a report."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from moviefinder.language.text import fold, shorten
from moviefinder.titles.query import MAX_TITLE_CHARS

TITLE_HEADINGS = (
    "title filmtitle movietitle primarytitle name filmname moviename film movie titel titre titulo "
    "titolo titlename seriestitle tytul tittel otsikko baslik название タイトル 제목 originaltitle "
    "films movies titles"
)
YEAR_HEADINGS = (
    "year releaseyear releasedyear yearreleased yearofrelease titleyear startyear jahr annee ano "
    "anno releasedate released"
)
IMDB_HEADINGS = "const imdbid tconst imdb imdburl imdblink imdbtitleid movieimdblink"

TYPE_HEADINGS = "titletype type mediatype contenttype"

_NOT_A_FILM = re.compile(r"serie|episod|season|game|podcast|^tv$|show")
_BLANK = re.compile(r"(?:n/?a|#n/a|null|none|nan|unknown|tb[ad]|\\n|[-\u2013\u2014?]*)", re.I)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class BadCell(ValueError):
    pass


class Problem(NamedTuple):
    """A row that was not used as it stands."""

    file: str
    line: int
    title: str
    reason: str

    def __str__(self) -> str:
        title = f" ({shorten(self.title, 80)})" if self.title else ""
        return f"{self.file}, line {self.line}{title}: {self.reason}"


def filled(cell: str | None) -> str:
    """The cell, or nothing for a stand-in such as "n/a"."""
    return "" if not cell or _BLANK.fullmatch(cell) else cell


def is_no_film(kind: str | None) -> bool:
    return bool(_NOT_A_FILM.search(fold(kind or "")))


def read_title(cell: str | None) -> str:
    title = " ".join((cell or "").split())
    if not title:
        raise BadCell("it has no title")
    if len(title) > MAX_TITLE_CHARS // 2:
        raise BadCell(f"the title is over {MAX_TITLE_CHARS // 2} characters")
    # An export guards a title from spreadsheets with an apostrophe.
    return re.sub(r"^'(?=[-=+@]|[\d\W]+$)", "", title)


def read_year(cell: str | None) -> int | None:
    text = re.sub(r"^([12])[,.' \u202f](\d{3})(?!\d)", r"\1\2", fold(filled(cell)))
    if found := re.search(r"(?<!\d)(18[7-9]\d|19\d\d|20\d\d)(?:\d{4})?(?!\d)", text):
        return int(found[1])
    if text.strip("0"):
        raise BadCell(f"{shorten(text, 40)!r} is not a year of four digits")
    return None


def read_number(cell: str) -> float | None:
    """A decimal point may be a comma."""
    found = re.fullmatch(
        r"\+?(\d{1,9}(?:[.,]\d*)?|[.,]\d+)(e[-+]0\d)?", fold(cell).strip().lstrip("'")
    )
    return float(found[0].replace(",", ".")) if found else None


def read_rating(cell: str | None, scale: int) -> float | None:
    """Out of five. A cell may give its own scale: "8/10", "80%" or stars."""
    text = filled(cell)[:100].replace("\ufe0f", "")
    if not text:
        return None
    if re.fullmatch(r"[*\u2605\u2b50]{0,5}\xbd?\u2606*", text):
        return len(re.findall(r"[*\u2605\u2b50]", text)) + 0.5 * ("\xbd" in text) or None
    parts = re.fullmatch(
        r"(.*?)\s*(?:(?:/|out of)\s*([1-9]\d{0,2})|(%)|(stars?))?", text, re.I | re.S
    )
    number = read_number(parts[1].replace("\xbd", ".5")) if parts else None
    if parts and number is not None:
        scale = int(parts[2]) if parts[2] else 100 if parts[3] else 5 if parts[4] else scale
        if number <= scale:
            return max(0.5, round(number * 5 / scale, 2)) if number else None
    raise BadCell(f"{shorten(text, 40)!r} is not a rating out of {scale}")


def read_imdb_id(cell: str | None) -> str | None:
    found = re.search(r"tt(\d{7,9})|^(\d{5,9})$", (cell or "").lower())
    return f"tt{(found[1] or found[2]):0>7}" if found else None


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What a file's dates show of their order; None if they leave it open."""
    dates = [found for cell in cells if (found := _NUMERIC_DATE.match(cell))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in dates)
    month_first = any(int(found[3]) > 12 for found in dates)
    return day_first if day_first != month_first else None


def read_date(cell: str | None, day_first: bool | None) -> str | None:
    from dateutil import parser

    if not (text := filled(cell)):
        return None
    numeric = _NUMERIC_DATE.match(text)
    if numeric and day_first is None:
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise BadCell(f"{text!r} could have the day or the month first; write it as YYYY-MM-DD")
    try:
        if re.match(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text[:10]).isoformat()
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            return (_SPREADSHEET_EPOCH + timedelta(int(text[:5]))).isoformat()
        # A part that the text lacks comes from the default, and so differs between the two.
        readings = {
            parser.parse(
                text[:60], default=default, dayfirst=bool(numeric and day_first), ignoretz=True
            ).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        }
        if len(readings) == 1:
            return readings.pop().isoformat()
    except (ValueError, ArithmeticError):
        pass
    raise BadCell(f"{shorten(text, 40)!r} is not a whole date; write it as YYYY-MM-DD")
