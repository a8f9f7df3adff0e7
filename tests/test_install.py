"""The wheel holds and declares all that the main job needs, and the pins agree with it."""

import ast
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
TOOL_EXTRAS = {"benchmark", "dev", "studio", "training"}  # For programs outside the package.
ONLY_FILES = {"fastapi-swagger"}  # Served from the package, which is never imported.
PACKAGE_OF = {
    "Stemmer": "pystemmer",
    "azure": "azure-identity",
    "bs4": "beautifulsoup4",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "langgraph.checkpoint.postgres": "langgraph-checkpoint-postgres",
    "langgraph.checkpoint.sqlite": "langgraph-checkpoint-sqlite",
    "psycopg_pool": "psycopg",
    "qdrant_edge": "qdrant-edge-py",
    "yaml": "pyyaml",
}


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def packages_imported_by(nodes):
    modules = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    return {
        next(
            (name for start, name in PACKAGE_OF.items() if f"{module}.".startswith(f"{start}.")),
            canonicalize_name(top),
        )
        for module in modules
        if (top := module.partition(".")[0]) not in {*sys.stdlib_module_names, "moviefinder"}
    }


def test_the_wheel_declares_all_that_it_imports_and_nothing_else():
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "src").rglob("*.py")]
    required = names(PROJECT["dependencies"])
    optional = names(line for extra in EXTRAS.keys() - TOOL_EXTRAS for line in EXTRAS[extra])
    anywhere = packages_imported_by(node for tree in trees for node in ast.walk(tree))
    assert anywhere - required - optional == set(), "imported, but not declared"
    at_the_top = packages_imported_by(node for tree in trees for node in tree.body)
    # The MCP server and the DocumentDB store are modules of their own, loaded when asked for.
    assert at_the_top - required <= {"mcp", "pymongo"}, "an extra, but imported with the module"
    assert (required | optional) - anywhere - ONLY_FILES == set(), "declared, but not imported"


def test_the_pins_cover_what_is_declared_and_name_no_host():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if "://" in line or line.startswith("-")] == []
    pins = {}
    for pin in (Requirement(line) for line in lines if not line.startswith("#")):
        [exact] = pin.specifier
        pins.setdefault(pin.name, []).append(exact.version)
    assert "torch" not in pins
    for line in sum(EXTRAS.values(), PROJECT["dependencies"]):
        if (declared := Requirement(line)).name != "torch":
            versions = pins.get(canonicalize_name(declared.name), [])
            fits = any(version in declared.specifier for version in versions)
            assert fits, f"{line} is not pinned to match; run scripts/pin"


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
