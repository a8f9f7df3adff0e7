import re
from pathlib import Path

import pytest

from moviefinder.graph import graph

PAGE = (Path(__file__).parents[1] / "docs/development.md").read_text("utf-8")
RECIPES = dict(re.findall(r"(?s)\n### ([^\n]+).*?```python\n(.*?)```", PAGE))


def test_the_picture_is_the_compiled_graphs():
    assert graph.get_graph().draw_mermaid(with_styles=False).strip() in PAGE


def test_there_are_four_recipes_and_each_checks_its_result():
    assert ["\nassert " in code for code in RECIPES.values()] == [True] * 4


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(RECIPES[name], {})
