"""Netflix's exports: the short viewing history, and the account's activity and ratings."""

import re
from collections import Counter, defaultdict

from moviefinder.errors import InputError
from moviefinder.files.tables import Row, Table
from moviefinder.language.text import fold, join_words

MEMBERS = ("viewingactivity.csv", "ratings.csv", "mylist.csv")
_SEASON = re.compile(
    r": (?:(?:seasons?|series|staffel|saison|temporada|stagione|seizoen|sasong|s.song|sesong|kausi"
    r"|sezon|сезон|シーズン|시즌) ?\d+|\d+\.? ?(?:sezon|temporada|staffel)"
    r"|limited series|mini-?serie\w*"
    r"|(?:part|teil|parte|partie|volume|book|collection) \d+(?=:))(?::|$)"
    r"|: (?:episode|episodio|folge|aflevering) \d+$"
)
_THUMBS = {"1": "seen, disliked", "2": "seen, liked", "3": "seen, liked"}


def episodes(table: Table) -> set[int]:
    """The lines that name a season, or one of several episodes under the same two names."""
    titles = {row.line: fold(row.cells.get("title", "")) for row in table.rows}
    shows = Counter(title.rpartition(": ")[0] for title in {*titles.values()})
    return {
        line
        for line, title in titles.items()
        if _SEASON.search(title) or (title.count(": ") > 1 and shows[title.rpartition(": ")[0]] > 1)
    }


def one_viewers(
    table: Table, name: str, profile: str | None, least: int, notes: list[str]
) -> Table:
    """The rows of one profile, without trailers and what played for under `least` minutes."""
    counts = Counter(row.cells["profile"] for row in table.rows if "profile" in row.cells)
    names = {fold(each): each for each in counts}
    if profile and counts and fold(profile) not in names:
        raise InputError(f"{name} has no profile {profile!r}. It has {join_words([*counts])}.")
    chosen = names.get(fold(profile or "")) or max(counts, key=counts.__getitem__, default=None)
    if len(counts) > 1 and not profile:
        others = join_words([each for each in counts if each != chosen], "or")
        notes.append(f"Only the profile {chosen} was read. For {others}, give --profile.")
    rows = [_thumbed(row) for row in table.rows if row.cells.get("profile", chosen) == chosen]
    if "supplementalvideotype" in table.headings:
        minutes: dict[str | None, int] = defaultdict(int)
        for row in (played := [row for row in rows if "extra" not in row.cells]):
            if found := re.match(r"(\d\d?):(\d\d)", row.cells.get("played", "")):
                minutes[row.cells.get("title")] += 60 * int(found[1]) + int(found[2])
        played = [row for row in played if minutes[row.cells.get("title")] >= least]
        if left := len(rows) - len(played):
            notes.append(f"Left out as trailers, or under {least} minutes in all: {left}.")
        rows = played
    return table._replace(rows=rows)


def _thumbed(row: Row) -> Row:
    if "thumbs" not in row.cells and "netflix stars" not in row.cells:
        return row
    cells, stars = dict(row.cells), row.cells.get("netflix stars", "")
    if stars in tuple("12345"):
        cells["rating"] = f"{stars}/5"
    else:  # No thumb is a rating taken back, and a negative star "not interested".
        cells["status"] = _THUMBS.get(cells.get("thumbs", ""), "not seen")
    return row._replace(cells=cells)
