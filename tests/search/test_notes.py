"""Viewer notes as search text and as evidence, on the real starter."""

from moviefinder.catalog.written import note_on
from moviefinder.language.text import sentences
from moviefinder.testing import fake_services


def test_a_note_is_labelled_and_keeps_its_ending_back(finder):
    note = sentences(note_on(fake_services(["Jaws"]).matcher.exact("Jaws").film))
    assert finder.search(note[0])[0]["evidence"][0] == f"Model-written note: {note[0]}"
    for spoilers in (False, True):
        [jaws] = finder.search(f"a shark film. {note[-1]}", 1, spoilers=spoilers)
        assert (note[-1] in " ".join(jaws["evidence"])) == spoilers
