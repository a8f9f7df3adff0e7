"""The wheel holds all that the main job needs, with no checkout at hand."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_finds_a_film_and_holds_the_page(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert "moviefinder/server/static/index.html" in archive.namelist()
    program = """import json, sys, moviefinder as m
finder = m.MovieFinder()
film = finder.ask("a shark attacks swimmers at a beach town").candidates[0]["title"]
others = finder.recommendations().similar(film)
print(json.dumps([m.__file__, film, len(others), "torch" in sys.modules]))"""
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, cwd=tmp_path)
    assert json.loads(output) == [str(tmp_path / "site/moviefinder/__init__.py"), "Jaws", 3, False]
