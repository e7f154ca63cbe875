"""Finding the reply in pages of many builds. The field suite has the real ones."""

import pytest
from markdown_it import MarkdownIt

from engine.replies.page import reply_in_html, reply_in_text
from tests.field.batch import AWKWARD, without_markup

PROMPT = "Tell me about ferns."
CONTROLS = '<div><button>Copy</button><div role="button">Regenerate</div></div>'
BUILDS = {
    "named turns": (
        '<div class="message user"><div class="whitespace-pre-wrap">{}</div><time class="time">10:42</time></div>',
        '<div class="message bot"><span class="author">Model 7B</span><div class="markdown">{}</div>'
        f"{CONTROLS}<div>41 tokens/s</div></div>",
    ),
    "articles": (
        '<article><h5 class="sr-only">You said:</h5><div><div>{}</div></div></article>',
        f'<article><h6 class="sr-only">It said:</h6><div><div>{{}}</div></div>{CONTROLS}</article>',
    ),
    "hashed classes": (
        '<div class="x1f3 k9"><div class="q2"><p>{}</p></div></div>',
        f'<div class="x1f3 m4"><div class="z8"><b>Helper</b></div><div class="w7">{{}}</div>{CONTROLS}</div>',
    ),
    "list": ('<li class="row"><p>{}</p></li>', '<li class="row"><div>{}</div><span>3:05 PM</span></li>'),
}


def page(*turns, build="named turns"):
    drawn = [
        BUILDS[build][place % 2].format(MarkdownIt().enable("table").render(text) if place % 2 else text)
        for place, text in enumerate(turns)
    ]
    return (
        f'<nav><a href="/1">{PROMPT}</a></nav><main><h1>{PROMPT}</h1><div>{"".join(drawn)}</div>'
        "<form><textarea></textarea><p>The model can make mistakes.</p></form></main>"
    )


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("reply", dict.fromkeys(AWKWARD), ids=lambda text: text[:8])
def test_the_reply_is_whole_and_has_nothing_of_the_page(build, reply):
    found = reply_in_html(page("Hello", "Hi there.", PROMPT, reply, build=build), PROMPT)
    assert without_markup(found.reply) == without_markup(reply) and not found.partial


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize(
    ("turns", "reply"),
    [
        ((PROMPT, "First.", PROMPT, "Second."), "Second."),
        ((PROMPT, f"You asked:\n\n> {PROMPT}\n\nThey are old."), f"You asked:\n\n> {PROMPT}\n\nThey are old."),
        ((PROMPT, "First.", PROMPT), ""),
        (("Something else", "Its reply."), ""),
    ],
    ids=["repeated", "quoted", "unanswered", "absent"],
)
def test_no_other_turn_takes_its_place(build, turns, reply):
    assert reply_in_html(page(*turns, build=build), PROMPT).reply == reply


def test_a_reply_that_was_continued_is_joined_without_our_own_word():
    assert reply_in_html(page(PROMPT, "One.", "continue", "Two."), PROMPT, ["continue"]).reply == "One.\n\nTwo."


def test_a_prompt_that_the_page_drew_as_markdown_is_found():
    html = page("<p>Fix <strong>this</strong>:</p><ol><li>see <a href='https://a.test/b'>it</a></li></ol>", "Fixed.")
    assert reply_in_html(html, "Fix **this**:\n\n1. see [it](https://a.test/b)").reply == "Fixed."


SQUARED = (
    '<span class="katex"><span aria-hidden="true">a<span class="msupsub"><span class="vlist-t"><span class="vlist">'
    "<span>2</span></span></span></span></span></span>"
)


@pytest.mark.parametrize(
    ("prompt", "drawn"),
    [
        ("Fix:\n```python\nx = 1\n```", "<p>Fix:</p><div><div>python</div><pre><code>x = 1</code></pre></div>"),
        (r"Solve $\alpha^2$ for me.", f"<p>Solve {SQUARED} for me.</p>"),
    ],
)
def test_a_prompt_with_code_or_a_formula_is_found(prompt, drawn):
    assert reply_in_html(page(drawn, "Done."), prompt).reply == "Done."


@pytest.mark.parametrize("html", ['<svg role="graphics-document"></svg>', SQUARED.replace("msupsub", "mtable")])
def test_a_diagram_or_a_layout_that_text_cannot_hold_gives_a_partial_reply(html):
    assert in_reply(f"<p>See:</p>{html}").partial


def in_reply(html):
    return reply_in_html(page(PROMPT, "HERE").replace("<p>HERE</p>", html), PROMPT)


@pytest.mark.parametrize(
    ("html", "reply"),
    [
        (
            '<div><div>python<button>Copy</button></div><pre><code class="language-python">  a = 1</code></pre></div>',
            "```python\n  a = 1\n```",
        ),
        (
            '<p>So <span class="katex"><math><annotation encoding="application/x-tex">x^2</annotation></math>'
            '<span aria-hidden="true">x2</span></span>.</p>',
            "So $x^2$.",
        ),
        ('<div class="thinking">Let me see. They ask about a plant.</div><p>Yes.</p>', "Yes."),
        ('<p style="white-space: pre-wrap">a\n    b</p>', "a\n    b"),
        ("<p><math><mfrac><mn>1</mn><mi>π</mi></mfrac></math></p>", r"$\frac{1}{\pi}$"),
        (f"<p>{SQUARED}</p>", "$a^{2}$"),
        ('<ul><li><input type="checkbox" checked> a<li><input type="checkbox" disabled> b</ul>', "- [x] a\n- [ ] b"),
        ("<ol><li>Run:<div><div>sh</div><pre><code>ls</code></pre></div></ol>", "1. Run:\n\n   ```\n   ls\n   ```"),
        ("<p>Run</p><pre><code>```py\nx\n```</code></pre>", "Run\n\n````\n```py\nx\n```\n````"),
        ("<table><tr><th>a|b<tr><td>c<br>d</table>", "| a\\|b |\n| --- |\n| c<br>d |"),
        ("<blockquote><p>a<br>b</p></blockquote>", "> a\n> b"),
        ('<p>So<sup><a href="http://chat.test/#fn-1" data-footnote-ref>1</a></sup></p>', "So[^1]"),
    ],
    ids=lambda text: text[:12],
)
def test_what_a_page_draws_in_its_own_way_comes_back_as_markdown(html, reply):
    assert in_reply(html).reply == reply


@pytest.mark.parametrize("gap", ["", '<div style="height: 900px"></div>'])
def test_a_code_editor_that_has_not_drawn_all_its_lines_gives_a_partial_reply(gap):
    found = in_reply(f'<div role="textbox" data-language="c"><div class="cm-line">  int a;</div>{gap}</div>')
    assert (found.reply, found.partial) == ("```c\n  int a;\n```", bool(gap))


def test_code_that_a_copy_leaves_out_comes_from_the_name_for_screen_readers():
    source = "Use this:\n\n```sh\n  ls\n```\n\nThat is all."
    turn = f'<div class="row" aria-label="1 code block: {source} Inspect it with Alt+F2">'
    html = f'<div class="row">{PROMPT}</div>{turn}<div class="markdown"><p>Use this:</p><p>That is all.</p></div></div>'
    assert reply_in_html(html, PROMPT).reply == source


def test_a_page_that_gives_only_text_has_its_reply_after_the_last_prompt():
    assert reply_in_text(f"{PROMPT}\nOld.\n{PROMPT}\n\n  New.\n", PROMPT).reply == "  New."
