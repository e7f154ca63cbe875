import pytest

from engine.geometry import Rect
from engine.job.screen_rule import ScreenRule
from engine.phrase import BadInput
from ui.i18n import Translator
from ui.panel.state.screen_rule_form import ScreenRuleForm, described

WORDS = Translator("en")
RULES = (
    ScreenRule("Connection failed", click_text="Try again", cooldown_s=0, max_fires=5),
    ScreenRule(when_pattern=r"retry in \d+", resend=True, wait_s=604_800, region=Rect(-10, 0, 300, 200)),
    ScreenRule("继续吗", send_text="go\non "),
    ScreenRule("a menu", press="esc", wait_s=0.25),
    ScreenRule("log in", pause=True),
    ScreenRule("busy", wait_s=90),
)


def test_the_examples_use_every_key_that_a_rule_has():
    used = {key for rule in RULES for key in rule.__struct_fields__ if getattr(rule, key) != getattr(ScreenRule(), key)}
    assert used == set(ScreenRule.__struct_fields__)


@pytest.mark.parametrize("place", range(len(RULES)))
def test_a_rule_that_is_opened_and_saved_is_the_same(place):
    assert ScreenRuleForm.of(RULES[place], place).applied_to(RULES, WORDS) == RULES


def test_only_the_chosen_action_is_kept():
    form = ScreenRuleForm.of(RULES[0], 1)
    form.then = "pause"
    assert form.applied_to(RULES[:1], WORDS)[1] == ScreenRule(
        "Connection failed", pause=True, cooldown_s=0, max_fires=5
    )


def test_a_row_shows_every_key_that_is_set():
    assert described(RULES[0], WORDS) == ('"Connection failed"', 'Click "Try again" · Rest 0 s · At most 5')
    assert described(RULES[1], WORDS)[1] == f"Wait 168 h 0 min · Send again · In {RULES[1].region}"


@pytest.mark.parametrize(
    ("when", "then", "texts", "complaint"),
    [
        ("when_text", "pause", {"when": " "}, "Type the text"),
        ("when_text", "pause", {"when": "x" * 9999}, "characters"),
        ("when_pattern", "pause", {"when": "("}, "is wrong"),
        ("when_text", "click_text", {}, "Type what"),
        ("when_text", "press", {"press": "hyperdrive"}, "not a key name"),
        ("when_text", "wait", {}, "how many seconds"),
        ("when_text", "wait", {"wait_s": "nan"}, "Wait first .* out of range"),
        ("when_text", "pause", {"max_fires": "1.5"}, "Most per message"),
        ("when_text", "pause", {"region": "1, 2, 3"}, "four whole numbers"),
        ("when_text", "pause", {"region": "1 2 0 0"}, "region"),
    ],
)
def test_what_is_wrong_is_named(when, then, texts, complaint):
    with pytest.raises(BadInput, match=complaint):
        ScreenRuleForm(0, when, then, {"when": "some text"} | texts).applied_to((), WORDS)
