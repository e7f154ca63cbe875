"""The practice chat in real Chromium, as a target."""

from engine.files import jobs
from engine.job.model import Hold, Job, Timing
from tests.support import screen
from tests.support.waiting import LIMIT_S, eventually
from tools.demo.locate import find_target

QUICK = Timing(countdown_s=0.2, cool_s=0.4, sample_hz=20)


class Chat:
    def __init__(self, server, folder):
        self.server, self._folder = server, folder

    def reset(self, **options):
        """Replies last until `finish`, unless the options give replyMs."""
        assert self.server.order("reset", options={"replyMs": None, **options})
        screen.xdotool("mousemove", 5, 300)
        self.server.order("markers", on=True)
        self.target = eventually(lambda: find_target(*screen.grab()), "the chat to be in sight")
        self.server.order("markers", on=False)
        eventually(lambda: not find_target(*screen.grab()))
        self.server.events.clear()
        return self

    def job(self, *messages, target=None, timing=QUICK, **options):
        path = self._folder / "job.toml"
        hold = Hold(**options.pop("hold", {}))
        path.write_text(jobs.dumps(Job(messages, target or self.target, timing, hold, **options)), encoding="utf-8")
        return path

    @property
    def received(self):
        return self.server.received

    def of(self, kind):
        return self.server.of(kind)

    def look(self):
        """The page's state, once all that happened before has been reported."""
        return self.server.order("look")

    def gets(self, count):
        assert self.server.wait(lambda: len(self.received) >= count, LIMIT_S), f"only {self.received[-3:]} came"

    def finish(self):
        self.server.order("finish")

    def answer(self, product, indexes):
        """End each reply once holdcue is waiting for it."""
        for index in indexes:
            product.reaches("WaitingHold", index)
            self.finish()
