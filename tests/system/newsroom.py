"""A serving site on which editors grade without pause, for the tests that break things under them."""

import json
import secrets
import threading
from contextlib import suppress

import psutil
import requests

from tests.site import wait_for

_STATE = """
import json
from judging.desk.models import Answer
from judging.queries.models import Query
from ranking.registry.models import ModelVersion
from twitrank.jobs.models import Job
from twitrank.posts.models import Post, StoreState
print(json.dumps({
    "tokens": list(Answer.objects.exclude(token=None).values_list("token", flat=True)),
    "open_query": Query.objects.latest("pk").pk,
    "live": dict(ModelVersion.objects.filter(live=True).values_list("kind", "pk")),
    "versions": ModelVersion.objects.count(),
    "jobs": list(Job.objects.values("task", "state", "message")),
    "posts": Post.objects.count(),
    "tally": StoreState.current().posts,
}))
"""


class Newsroom:
    def __init__(self, site):
        self.site, self.admin = site, site.sign_in()
        self.acknowledged, self._stop = [], threading.Event()
        self.at_start = self.state()
        self._editors = [
            threading.Thread(target=self._grade, args=[site.sign_in(name, "editor"), self.at_start["open_query"]])
            for name in ("editor_a", "editor_b")
        ]

    def __enter__(self):
        for editor in self._editors:
            editor.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for editor in self._editors:
            editor.join()

    def _grade(self, session, query):
        """As the desk's page does: an answer is sent again, under the same token, until it is acknowledged."""
        answers = []
        while not self._stop.wait(0.2):
            with suppress(requests.RequestException):
                asked = {"page": "test", "answers": answers, "want": 1}
                response = session.post(f"{self.site.url}/judge/{query}/sync/", json=asked, timeout=60)
                response.raise_for_status()
                self.acknowledged += response.json()["saved"]
                dealt = response.json()["next"][:1]
                answers = [{"token": secrets.token_hex(16), "candidate": pk, "grade": pk % 4} for pk in dealt]

    def state(self):
        return json.loads(self.site.python(_STATE))

    def get(self, path):
        return self.admin.get(self.site.url + path)

    def sees_grading_go_on(self):
        before = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) >= before + 4, "more grades")

    def sees_pages_served(self):
        assert self.get("/").ok and self.get("/api/news").json()["stories"]
        assert self.get("/api/search?q=the").json()["results"]

    def start_import(self, path):
        with path.open("rb") as file:
            preview = self.admin.post(f"{self.site.url}/imports/", files={"files": file})
        self.admin.post(preview.url, {"action": "import"}).raise_for_status()

    def start_training(self, kind, method):
        self.admin.post(f"{self.site.url}/models/train/", {"kind": kind, "method": method}).raise_for_status()

    def has_job(self, title, state):
        return f">{title} " in self.get(f"/jobs/?state={state}").text

    def slow_workers(self, server):
        def is_slow(process):
            with suppress(psutil.Error):
                return any("slow" in word for word in process.cmdline())

        return list(filter(is_slow, server.children()))

    def finish(self, title):
        """Wait for the job, stop grading, check what must hold after any fault, and return the site's state."""

        wait_for(lambda: self.has_job(title, "done") or self.has_job(title, "failed"), f"{title} to end", seconds=300)
        assert self.has_job(title, "done"), self.state()["jobs"]
        self.sees_grading_go_on()
        self.sees_pages_served()
        self.__exit__()
        state = self.state()
        assert len(set(state["tokens"])) == len(state["tokens"]) and set(self.acknowledged) <= set(state["tokens"])
        assert state["posts"] == state["tally"]
        assert all(job["message"] for job in state["jobs"] if job["state"] == "failed")
        return state
