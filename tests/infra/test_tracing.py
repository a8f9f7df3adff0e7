import json
import os
import subprocess
import sys

import pytest
from loopback import Response

from moviefinder import MovieFinder, Settings

SPHERES = "90s, a boy in a shed, flying metal balls with blades"
KEY = "lsv2_pt_not_a_real_key"

pytestmark = pytest.mark.usefixtures("settings")


@pytest.fixture
def collector(serve):
    info = {"batch_ingest_config": {"use_multipart_endpoint": False, "size_limit": 100}}
    info["batch_ingest_config"] |= {"scale_up_nthreads_limit": 1, "scale_up_qsize_trigger": 1000}
    info["batch_ingest_config"] |= {"scale_down_nempty_trigger": 4}
    return serve(lambda request: info if request.path == "/info" else {})


def runs(collector):
    merged = {}
    for request in collector.requests:
        if request.path == "/runs/batch":
            for run in (*request.json.get("post", []), *request.json.get("patch", [])):
                merged.setdefault(run["id"], {}).update({k: v for k, v in run.items() if v})
    return list(merged.values())


def ask(collector, **variables):
    variables |= {"LANGSMITH_ENDPOINT": collector.url, "LANGSMITH_API_KEY": KEY}
    command = [sys.executable, "-m", "moviefinder", "ask", SPHERES, "--json"]
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, check=True)
    return json.loads(result.stdout)


def test_every_stage_is_recorded_once_when_on_and_nothing_is_sent_when_off(collector):
    untraced = ask(collector)
    assert collector.requests == []
    assert (
        ask(collector, LANGSMITH_TRACING="true", MOVIEFINDER_QDRANT__API_KEY="s3cret") == untraced
    )
    for stage in ("classify", "refine", "plan", "search", "enrich", "present"):
        [run] = [run for run in runs(collector) if run["name"] == stage]
        assert SPHERES in json.dumps(run["inputs"])
        assert run.get("outputs") or stage == "plan"  # With no model there is none.
    assert not any(b"s3cret" in r.body or KEY.encode() in r.body for r in collector.requests)


def test_tracing_can_be_switched_on_in_the_settings(collector):
    tracing = {"enabled": True, "endpoint": collector.url, "api_key": KEY, "project": "mine"}
    with MovieFinder(Settings(tracing=tracing)) as finder:
        finder.conversation().send(SPHERES)
    assert {run["session_name"] for run in runs(collector)} == {"mine"}


def test_doctor_reports_a_refused_key(serve):
    server = serve(lambda request: Response(status=403))
    tracing = {"enabled": True, "endpoint": server.url, "api_key": KEY}
    with MovieFinder(Settings(tracing=tracing)) as finder:
        [failed] = [check for check in finder.doctor() if not check["ok"]]
    assert "LANGSMITH_API_KEY" in failed["detail"]


def test_an_organisations_key_goes_with_its_workspace(serve):
    server = serve(lambda request: Response([], 200 if "x-tenant-id" in request.headers else 403))
    tracing = {"enabled": True, "endpoint": server.url, "api_key": KEY, "workspace_id": "w-1"}
    with MovieFinder(Settings(tracing=tracing)) as finder:
        assert all(check["ok"] for check in finder.doctor())
