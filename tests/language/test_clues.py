import pytest

from moviefinder.language.clues import read_clues
from moviefinder.search.analysis import stems


@pytest.mark.parametrize(
    ("text", "role", "spans"),
    [
        ("late 80s", "made", [(1985, 1989)]),
        ("[Early-to-mid 2000's]", "made", [(2000, 2007)]),
        ("late eighties or early 90s", "made", [(1985, 1994)]),
        ("came out 1995-1999", "made", [(1995, 1999)]),
        ("saw it as a kid around 2005", "seen", [(2005, 2005)]),
        ("definitely before 2010", "seen", [(2010, 2010)]),
        ("It takes place in the 1950s", "story", [(1950, 1959)]),
        ("a woman in her 30s", "made", []),
        ("he wins $2000", "made", []),
    ],
)
def test_dates_are_read_with_their_role(text, role, spans):
    assert list(getattr(read_clues(text), role)) == spans


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("a black and white cartoon", {"black-and-white": True, "animation": True}),
        ("French, I think", {"French": True}),
        ("live action, not a comedy", {"animation": False, "comedy": False}),
        ("it had subtitles", {"English": False}),
        ("it wasn't foreign", {"English": True}),
    ],
)
def test_traits_are_read_with_their_sign(text, traits):
    assert dict(read_clues(text).traits) == traits


def test_a_denied_trait_is_not_searched_for():
    assert stems(read_clues("a dog, not animated").searchable) == ["dog"]


def test_a_memory_and_a_plot_share_their_stems():
    assert stems("The children flew to high school") == stems("a child flies to highschool")
