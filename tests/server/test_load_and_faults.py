"""Small runs of the load and fault benchmarks, without their targets for speed."""

import random

import pytest

pytest.importorskip("psutil")

from benchmarks import faults, load
from benchmarks.server_process import ServerProcess


@pytest.mark.parametrize(
    "trial",
    [
        faults.kill_turns,
        faults.kill_imports,
        faults.kill_setups,
        faults.kill_upgrades,
        faults.swap_index,
    ],
)
def test_nothing_acknowledged_is_lost(settings, trial):
    assert trial(settings.home, 1, random.Random(0))  # It raises Fault at any loss.


def test_conversations_at_once_get_the_replies_of_a_bare_loop(finder, home):
    with ServerProcess(home) as server:
        _, expected = load.bare_loop(finder, load.scripts_of(6))
        run, errors, _ = load.under_load(server, expected, clients=12, seconds=0.2)
        assert errors == []
        assert len(run.latencies) >= 12 * 6
        crossed = dict(zip(expected, reversed(expected.values()), strict=True))
        assert load.under_load(server, crossed, clients=1, seconds=0.01)[1]


def test_storage_grows_no_faster_than_a_conversation(settings):
    first, second = faults.growth(settings.home, 56)
    assert 0 < second < 1.3 * first
