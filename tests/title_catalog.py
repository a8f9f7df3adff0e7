"""A small real catalogue full of awkward titles."""

import pytest

from moviefinder.catalog.film import Film
from moviefinder.catalog.storage import Catalog, write_catalog
from moviefinder.infra.cache import MemoryCache
from moviefinder.settings import Settings
from moviefinder.titles.judge import Judgement
from moviefinder.titles.matcher import TitleMatcher
from moviefinder.titles.table import TitleTable

_NAMES = """Blade Runner|1982;Blade Runner 2049|2017;1917|2019;2012|2009;WALL·E|2008;Amélie|2001;
Rocky|1976;Rocky II|1979;Alien|1979;Aliens|1986;The Thing|1982;The Thing|2011;Dune|2021;Dune|1984;
Mad Max: Fury Road|2015;Mad Max|1979;Terminator 2: Judgment Day|1991;The Godfather|1972;
The Godfather Part II|1974;Ocean's Eleven|2001;9/11|2002;
Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb|1964;
Master and Commander: The Far Side of the World|2003;The Shawshank Redemption|1994;Casablanca|1942;
The Empire Strikes Back|1980;Harry Potter and the Chamber of Secrets|2002;12 Monkeys|1995;Heat|1995;
The Heat|2013;Kill Bill: Volume 1|2003;Kill Bill: Volume 2|2004;Wonder Woman|2017;La Haine|1995;
Pirates of the Caribbean: Dead Man's Chest|2006;Fast & Furious|2009;8½|1963;$|1971;Predator|1987;
Pirates of the Caribbean: The Curse of the Black Pearl|2003;The Dark Knight|2008;Tremors|1990;
Toy Story 3|2010;Forrest Gump|1994;The Good, the Bad and the Ugly|1966;Fairy Godmother|2000;
My Godmother|1990;(500) Days of Summer|2009;The Color Purple|1985;Jaws|1975;Face/Off|1997"""

FILMS = [
    Film(
        "enwiki:30007",
        "The Matrix",
        1999,
        imdb_id="tt0133093",
        tmdb_id=603,
        article="The Matrix",
        former_ids=("starter:matrix",),
    ),
    Film("enwiki:7", "Spirited Away", 2001, other_titles=("Sen to Chihiro no kamikakushi",)),
    Film("enwiki:8", "Velvet Nights", 1978, adult=True),
    *(
        Film(f"enwiki:{100 + at}", title.strip(), int(year), rating_count=900 - at)
        for at, (title, year) in enumerate(name.split("|") for name in _NAMES.split(";"))
    ),
]


class ScriptedJudge:
    name = "scripted"

    def __init__(self, match=True, confidence=0.9):
        self.verdict = None if match is None else Judgement(match, confidence, "the model says so")
        self.asked = []

    def judge(self, first, second, context):
        self.asked.append((first, second, context))
        return self.verdict


@pytest.fixture
def open_matcher(tmp_path):
    opened = []

    def open_one(films=FILMS, judge=None, cache=None, encode=None, **overrides):
        path = tmp_path / f"catalog-{len(opened)}.sqlite"
        write_catalog(path, films)
        opened.append(catalog := Catalog(path))
        table = TitleTable.of(catalog.names())
        cache = cache or MemoryCache()
        return TitleMatcher(catalog, table, Settings(**overrides), cache, judge, encode)

    yield open_one
    for catalog in opened:
        catalog.close()
