"""Write a small home with every store, as this version keeps them. It needs torch and GNU tar.

    PYTHONPATH=tests python tests/stored/write_home.py tests/stored/home-2.tar.xz

Add an archive whenever a format changes, and never replace one.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path

from fake_wikimedia import FakeWikimedia
from loopback import Loopback

from moviefinder import MovieFinder, Settings
from moviefinder.catalog.starter import starter_films
from moviefinder.indexing.writing import build_index
from moviefinder.language.text import sentences
from moviefinder.recommend.sources import write_models
from training.encoder import Recipe
from training.examples import Example
from training.run import Plan, train

OWN = {"title": "Tusk Loaf", "year": 1984, "plot": "A walrus opens a bakery on an iceberg."}
BELLS = "A lighthouse keeper hears bells under the sea and dives for them at night. " * 5


def index_few_films(home, weights):
    """With small weights of its own, since an index holds a copy of them."""
    films = starter_films()
    examples = [Example(line, n) for n, film in enumerate(films) for line in sentences(film.plot)]
    plan = Plan(words=2000, dimensions=16, models=(), folds=2, recipe=Recipe(epochs=1, runs=1))
    train(films, examples[::3], ["what time is it"], {}, plan).save(weights)
    films = [film for n, film in enumerate(films) if film.title in ("Jaws", "Alien") or n % 40 == 0]
    settings = Settings(home=home, encoder={"weights": weights})
    build_index(settings, films, also=[partial(write_models, films, [])])


def use(home):
    wiki = FakeWikimedia()
    wiki.add_film(10, "Salt Hours (film)", date.today().year, plot=BELLS)
    with closing(Loopback(wiki)) as server:
        MovieFinder(Settings(home=home, wikimedia=wiki.settings(server))).refresh()
    with MovieFinder(Settings(home=home)) as finder:
        finder.own_films.add(("own.json", json.dumps([OWN]).encode()))
        finder.history("ann").import_file(("seen.txt", b"Alien\nZyxqw Vvv\n"))
        finder.recommendations("ann").update_preference("Tusk Loaf", "liked")
        for name, last in (("searching", "I saw it on television"), ("found", "the first one")):
            chat = finder.conversation(name, user="ann")
            chat.send("a police chief hunts a great white shark at a beach town")
            chat.send(last)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        index_few_films(home, Path(folder, "weights"))
        use(home)
        options = ["--sparse", "--owner=0", "--group=0", "--numeric-owner"]
        subprocess.run(["tar", *options, "-cJf", sys.argv[1], "-C", home, "."], check=True)
