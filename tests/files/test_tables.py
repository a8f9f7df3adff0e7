import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from moviefinder import Settings
from moviefinder.errors import InputError
from moviefinder.files.item_lists import read_items
from moviefinder.files.opening import File
from moviefinder.files.tables import read_table
from moviefinder.indexing.film_files import read_films
from moviefinder.settings.sections import ImportSettings
from moviefinder.tastes.history_files import read_export

LIMITS = ImportSettings(max_file_mb=1, max_unpacked_mb=1, max_rows=100)
SETTINGS = Settings(imports=LIMITS)
CELL = st.text("ab é\"',;\t|\n", min_size=1, max_size=8).filter(lambda text: text == text.strip())
HEADERS = ["", "Title,Year,Rating,Date,Quantity,Plot,Runtime\n", '[{"title": ', '{"title":"a"}\n']
PIECES = [*',;"\n\t[]{}:½²٣', "Jaws", "1975", "4,5", "1e999", "31/02/2024", "99999", "null", "0/0"]


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(",;\t|"))
def test_cells_come_back_as_they_were_written(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("Title", "Plot"), *rows])
    file = File("f", text.getvalue().encode())
    table = read_table(file, {"title": "title", "plot": "plot"}, LIMITS)
    assert [(row.cells["title"], row.cells["plot"]) for row in table.rows] == rows


@settings(max_examples=400)
@given(st.sampled_from(HEADERS), st.lists(st.sampled_from(PIECES + [","] * 8), max_size=20))
def test_any_file_is_read_or_refused_by_name(header, pieces):
    file = File("odd.csv", (header + "".join(pieces)).encode())
    for read in (
        lambda: read_export(file, SETTINGS),
        lambda: read_films(file, SETTINGS),
        lambda: read_items((file.name, file.content), LIMITS),
    ):
        try:
            assert read() is not None
        except InputError as error:
            assert "odd.csv" in str(error)
