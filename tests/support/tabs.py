"""A Chromium with tabs: the practice chat, and a page with the same layout that must get nothing."""

import os
from contextlib import contextmanager
from importlib import resources

from tests.support.chat import Chat
from tests.support.screen import xdotool
from tests.support.waiting import eventually
from tools.child_program import running
from tools.demo.browser import FLAGS, find_browser
from tools.demo.chat import PracticeChat

_TITLES = """
ORDERS.retitle = (order) => (document.title = order.title);
ORDERS.renames = (order) =>
  new MutationObserver(() => (document.title = order.title)).observe(count, {childList: true});
ORDERS.animate = (order) => {
  let turn = 0;
  setInterval(() => turn < order.turns && (document.title = order.titles[turn++ % order.titles.length]), 150);
};
"""
_MAIL = """
ORDERS.retitle = (order) => (document.title = order.title);
document.title = "Inbox - Webmail";
document.querySelector("h1").textContent = "Webmail";
reset({enterSends: true});
for (const text of ["Dear all,", "the quarterly figures are attached, and are for your eyes only."]) bubble(text, "");
fill("A draft for the whole board");
"""


class Tabs:
    def __init__(self, chat, mail):
        self.chat, self.mail = chat, mail

    def show(self, number):
        xdotool("key", f"ctrl+{number}")

    def title(self):
        return xdotool("getactivewindow", "getwindowname")

    def mail_is_untouched(self):
        """Ask while it is in front."""
        draft = self.mail.order("look")["box"]
        return draft == "A draft for the whole board" and not any(map(self.mail.of, ("click", "paste", "message")))


@contextmanager
def two_tabs(folder, script=_TITLES):
    """`script` is added to the chat's own."""

    def page(name, script):
        html = resources.files("tools.demo").joinpath("page/chat.html").read_text(encoding="utf-8")
        (path := folder / name).write_text(html.replace("</body>", f"<script>{script}</script>"), encoding="utf-8")
        return path

    flags = [f"--user-data-dir={folder / 'profile'}", "--start-maximized", *FLAGS]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    with (
        PracticeChat(page("chat.html", script)) as server,
        PracticeChat(page("mail.html", _MAIL)) as mail,
        running([find_browser(os.environ.get("HOLDCUE_BROWSER")), *flags, server.url(), mail.url()]),
    ):
        assert server.wait(lambda: server.of("loaded"), 60) and mail.wait(lambda: mail.of("loaded"), 60)
        tabs = Tabs(Chat(server, folder), mail)
        eventually(lambda: "Practice chat" in tabs.title())
        yield tabs
