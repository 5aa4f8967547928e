"""Schemathesis, over /openapi.json. PLANTCLINIC_TESTS_EXAMPLES asks for more of each kind of request."""

import os
from collections import Counter, defaultdict

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from one_of_each import CASE
from schemathesis import GenerationMode, checks
from serving import secret_for

EXAMPLES = int(os.environ.get("PLANTCLINIC_TESTS_EXAMPLES", 4))
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
KNOWN = CASE | {"query": "late blight", "name": "late blight", "question": "What is late blight of tomato?"}


def without_jobs(app):
    """A job that was asked for stays in the queue: one kind would download a register."""

    async def called(scope, receive, send):
        if scope["type"] == "http":
            await app(scope, receive, send)

    return called


def make_real(case, ids):
    """Or nearly every request would end at an unknown id or name."""
    case.path_parameters = {name: ids[name] for name in case.path_parameters}
    for values in (case.query, case.body):
        if isinstance(values, dict):
            values.update({name: KNOWN[name] for name in values.keys() & KNOWN.keys()})
    if case.path == "/api/v1/consultations" and isinstance(case.body, dict):
        # Of its twenty fields at random, one is sure to be refused.
        case.body = CASE | dict(list(case.body.items())[-2:])


def fuzz(operation, mode, call):
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode), st.sampled_from([True, True, False]))
    def run(case, is_real):
        call(case, is_real)

    try:
        run()
    except Unsatisfiable:
        assert mode is GenerationMode.NEGATIVE, "only a route without inputs has no bad request"


@pytest.fixture
def copy(one_of_each, cheap_hashes):
    with one_of_each() as copy:
        yield copy


def test_no_request_gives_a_server_error_or_breaks_the_schema(copy):
    clinic, app, ids = copy
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_asgi("/openapi.json", without_jobs(app), config=config)
    operations = sorted(
        (each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete"
    )
    statuses = defaultdict(Counter)

    def call(case, is_real):
        if is_real:
            make_real(case, ids)
        # A new one each time, as a request may have revoked the last.
        headers = {"Authorization": f"Bearer {secret_for(clinic, 'admin', 'ana', 'app')}"}
        response = case.call(headers=headers, timeout=600)
        statuses[case.operation.label][response.status_code] += 1
        case.validate_response(response, checks=[getattr(checks, name) for name in CHECKS])

    for operation in operations:
        for mode in GenerationMode:
            fuzz(operation, mode, call)
    # For `pytest -s`.
    print(
        *(f"{label}: {dict(seen)}" for label, seen in statuses.items()),
        sum(statuses.values(), Counter()),
        sep="\n",
    )
    assert len(statuses) == len(operations)
    assert [label for label, seen in statuses.items() if label.startswith("GET") and not seen[200]] == []
