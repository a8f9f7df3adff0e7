import pytest

from moviefinder import Settings
from moviefinder.catalog.film import Film
from moviefinder.titles.pick import best_title

SHOWN = [
    Film(f"enwiki:{at}", title, year)
    for at, (title, year) in enumerate(
        [
            ("Phantasm", 1979),
            ("Phantasm II", 1988),
            ("The Thing", 1982),
            ("The Thing", 2011),
            ("Harry Potter and the Prisoner of Azkaban", 2004),
            ("Harry Potter and the Goblet of Fire", 2005),
            ("Birdemic: Shock and Terror", 2010),
            ("No Country for Old Men", 2007),
            ("Aliens", 1986),
            ("Toy Story 3", 2010),
        ]
    )
]


@pytest.mark.parametrize(
    ("text", "position"),
    [
        *[("phantasm", 0), ("fantasm", 0), ("Phantasm 2", 1), ("thing", 2), ("the thing 2011", 3)],
        *[("azkaban", 4), ("prisoner of askaban", 4), ("goblet", 5), ("birdemic", 6)],
        *[("no country", 7), ("enwiki:8", 8)],
        *[(text, None) for text in ("harry potter", "no", "old", "2", "the", "", "Phantasm 3")],
        *[(text, None) for text in ("Alien", "Toy Story", "The Thing (1951)", "it had a goblet")],
    ],
)
def test_best_title(text, position):
    assert best_title(text, SHOWN, Settings().advanced.titles) == position


def test_nothing_shown():
    assert best_title("Phantasm", [], Settings().advanced.titles) is None
