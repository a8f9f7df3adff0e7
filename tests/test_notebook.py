from pathlib import Path

import nbformat
from nbclient import NotebookClient

from moviefinder import Candidates
from moviefinder.catalog.film import Film
from moviefinder.search.candidates import candidate_of


def test_the_example_runs_and_shows_tables(settings):
    notebook = nbformat.read(Path(__file__).parents[1] / "examples/find_a_film.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    shown = [o["data"] for cell in notebook.cells for o in cell.get("outputs", []) if "data" in o]
    assert "<table" in shown[0]["text/html"]
    assert "Phantasm" in shown[0]["text/html"]
    assert "<table" in shown[1]["text/html"]
    assert "Brad Bird" in shown[3]["text/html"]
    assert shown[-1]["text/plain"] == "('qa', 'Groundhog Day')"


def test_a_title_stays_text_in_the_table():
    table = Candidates([candidate_of(Film("own:1", "<script>x</script>"), 0.5)])._repr_html_()
    assert "&lt;script&gt;x" in table
