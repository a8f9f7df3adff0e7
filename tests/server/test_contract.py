"""Generated requests, good and bad, get no 500 and only answers of the published shapes."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from served import SHARK, served

from moviefinder import Settings
from moviefinder.indexing.writing import copy_keeping_holes

schemathesis = pytest.importorskip("schemathesis")


@pytest.fixture(scope="module")
def api(starter_home, tmp_path_factory):
    home = tmp_path_factory.mktemp("contract") / "home"
    copy_keeping_holes(starter_home, home)
    with served(Settings(home=home, catalog={"source_url": str(home / "no mirror")})) as client:
        yield client


def test_every_operation_keeps_to_the_spec(api):
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi.checks import (
        response_schema_conformance,
        status_code_conformance,
    )

    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    schema = schemathesis.openapi.from_dict(api.json("GET", "/openapi.json"))
    film_id = api.say(api.start(), SHARK)["candidates"][0]["film_id"]
    operations = [each.ok() for each in schema.get_all_operations()]
    succeeded = set()

    def run(case):
        response = case.call_and_validate(api.url, checks=checks, proxies={"http": ""})
        if response.status_code < 300:
            succeeded.add(case.operation.label)

    for operation in operations:
        modes = (
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        )
        has_input = operation.body or operation.query or operation.path_parameters

        @settings(
            max_examples=25 if has_input else 1,
            phases=[Phase.generate],
            suppress_health_check=[*HealthCheck],
        )
        @given(st.one_of(*modes) if has_input else operation.as_strategy(), st.booleans())
        def fuzz(case, with_real_names):
            if with_real_names:  # Invented names would only ever meet a 404.
                real = {"id": api.start(), "film_id": film_id}
                case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
                if isinstance(case.body, dict) and "film" in case.body:
                    case.body["film"] = film_id
                    if "title" in case.body:
                        api.json("POST", "history", content=b"Glass Tide")
                        case.body["title"] = "Glass Tide"
            run(case)

        fuzz()
    assert {operation.label for operation in operations} - succeeded == set()
