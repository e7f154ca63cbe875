"""The bus's messages are still those that each release sent and stored."""

import json
from pathlib import Path

import pytest
from msgspec import structs

from ipc.bus.routes import ROUTES

TODAY = {kind.__struct_config__.tag: kind for kind in ROUTES}


def test_every_message_has_a_tag_of_its_own_that_is_not_its_class_name():
    assert len(TODAY) == len(ROUTES) and [tag for tag in TODAY if not tag.islower()] == []


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("releases/*/messages.jsonl")))
def test_a_released_message_keeps_its_tag_fields_and_place_for_uis(path):
    for released in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        fields, route = structs.fields(kind := TODAY[released["type"]]), ROUTES[kind]
        assert set(released["fields"]) <= {each.encode_name for each in fields}, kind
        assert {each.encode_name for each in fields if each.required} <= set(released["required"]), kind
        assert {"ui"} & set(released["senders"]) <= route.senders, kind
        assert {"ui"} & set(released["receivers"]) <= route.receivers, kind
