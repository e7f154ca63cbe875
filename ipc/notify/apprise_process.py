"""The process that runs Apprise: an Order on standard input, and a result for each URL on standard output."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import apprise
import msgspec

from ipc.notify.sender import SEND_LIMIT_S, Notification, Order, Result


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    # Its own pictures would be fetched from its author's site by whoever reads the message.
    asset = apprise.AppriseAsset(app_id="holdcue", app_desc="holdcue", app_url="", image_url_mask="", image_url_logo="")
    services = [apprise.Apprise.instantiate(url.strip(), asset=asset) for url in order.urls]
    results = list(ThreadPoolExecutor(len(services)).map(lambda each: _tell(each, order.notification), services))
    sys.stdout.buffer.write(msgspec.json.encode(results))
    sys.stdout.flush()
    os._exit(0)  # A service that has timed out still has a thread.


def _tell(service: apprise.NotifyBase | None, notification: Notification | None) -> tuple[Result, str]:
    if service is None:
        return "invalid", ""
    if notification is None:
        return "ok", ""
    result = apprise.Apprise(service).notify(
        notification.body, notification.title, notification.kind, apprise.NotifyFormat.TEXT, timeout=SEND_LIMIT_S
    )
    if result:
        return "ok", ""
    # Its own words may quote a topic or an address.
    status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
    return "failed", f"its server answered {status[1]}" if status else "its server was not reached, or refused"


if __name__ == "__main__":
    main()
