"""The answers' scorer has the cross-encoder's shape, so it stands in for a trained one."""

import pytest

from moviefinder import MovieFinder, Settings
from moviefinder.answers.scorer import WEIGHTS
from moviefinder.errors import ConfigError

VAGUE = "some people go out to sea on a boat and are in danger"


def chances(finder):
    return {each["title"]: each["confidence"] for each in finder.search(VAGUE, 200, threshold=0)}


def test_only_the_best_films_trade_their_chances(finder):
    with MovieFinder(Settings(search={"cross_encoder": WEIGHTS})) as rereading:
        before, after = chances(finder), chances(rereading)
    moved = [title for title in before if after[title] != pytest.approx(before[title], rel=0.002)]
    assert len(moved) > 1
    assert {*moved} <= {*[*before][:10]}
    assert sum(after.values()) == pytest.approx(sum(before.values()), abs=0.002)


def test_a_bad_file_names_the_setting(settings, tmp_path):
    with (
        MovieFinder(Settings(search={"cross_encoder": tmp_path / "none.onnx"})) as finder,
        pytest.raises(ConfigError, match=r"search\.cross_encoder"),
    ):
        finder.search(VAGUE)
