"""Keys stay out of all that the loop writes."""

from actors.agent.redaction import Redactor
from engine.loop.settings import Settings


def test_keys_are_struck_out_wherever_they_were_given():
    given = Settings(
        base_url="https://me:hunter2hunter2@host/?key=in-the-query",
        llm={"extra_headers": {"Authorization": "Bearer in-a-long-header"}},
    )
    redact = Redactor({"GH_TOKEN": "from-the-env", "KEYBOARD": "us-international"}, given).redact
    said = f"hunter2hunter2 in-the-query in-a-long-header from-the-env sk-{'a' * 30} us-international"
    assert redact({"calls": [said]}) == {"calls": ["[hidden] " * 5 + "us-international"]}
    redact = Redactor({"DB_PASSWORD": "postgres"}, given).redact
    assert redact("postgres MY_KEY=abcdefgh12345678") == "postgres MY_KEY=[hidden]"
