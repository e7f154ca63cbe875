"""`holdcue remote`, and a phone to open it on: real Chromium at a phone's size, with touch."""

import http.client
import json
import re
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.support.waiting import LIMIT_S, eventually
from tools.demo.browser import find_browser

_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
expect.set_options(timeout=LIMIT_S * 1000)


class Remote:
    def __init__(self, product):
        self.product = product
        self.link = eventually(lambda: product.output, lambda: product.errors)[0].strip()
        self.origin, self.secret = self.link.split("/#")

    @property
    def view_link(self):
        return eventually(lambda: re.search(r"only watch: (\S+)", self.product.errors))[1]

    def request(self, path, body=None, *, secret=..., context=None, **headers):
        """The status and the body. With a body it is a POST."""
        secret, url = self.secret if secret is ... else secret, urlsplit(self.origin)
        headers |= {"Authorization": f"Bearer {secret}"} if secret else {}
        kind = http.client.HTTPSConnection if context else http.client.HTTPConnection
        connection = kind(url.netloc, timeout=LIMIT_S, **({"context": context} if context else {}))
        try:
            connection.request(
                "GET" if body is None else "POST", path, None if body is None else json.dumps(body), headers
            )
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def frame(self, have=0, view="window"):
        """Its header and its size, or None if the screen was still."""
        status, data = self.request(f"/api/stream?view={view}&have={have}")
        assert status in (200, 204), data
        return (json.loads(data[4 : 4 + int.from_bytes(data[:4], "big")]), len(data)) if data else None


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=_OFFLINE)
        try:
            yield browser
        finally:
            browser.close()


def phone(browser, **options):
    size = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "is_mobile": True, "has_touch": True}
    page = browser.new_context(**size, **options).new_page()
    page.set_default_timeout(LIMIT_S * 1000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error))
    return page


def confirm(page, button):
    """Tap a button that asks first, and answer once it listens."""
    page.tap(button)
    page.tap(f"{button}.asking[aria-disabled=false]")
