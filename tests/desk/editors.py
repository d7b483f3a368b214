"""An editor who grades over HTTP as the desk's page does, as fast as the server answers."""

import json
import secrets
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

QUEUE_LENGTH = 8


class HttpEditor:
    def __init__(self, url, cookies, query_id):
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.path, self.page = f"/judge/{query_id}/sync/", secrets.token_hex(8)
        self.headers = {
            "Content-Type": "application/json",
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies["csrftoken"],
        }
        self.queue, self.saved, self.milliseconds = [], {}, []

    def sync(self, answers=()):
        body = json.dumps({"page": self.page, "answers": answers, "want": QUEUE_LENGTH, "holding": self.queue})
        self.connection.request("POST", self.path, body.encode(), self.headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status == 200, content
        reply = json.loads(content)
        self.queue = reply["next"][:QUEUE_LENGTH]
        return reply

    def grade(self, most, send_twice=False):
        """Grade until `most` posts are done or none is dealt. `saved` has each acknowledged token's candidate."""
        self.sync()
        for _ in range(most):
            if not self.queue:
                break
            candidate, token = self.queue.pop(0), secrets.token_hex(16)
            answers = [{"token": token, "candidate": candidate, "grade": candidate % 4, "seconds": 2.5}]
            started = time.perf_counter()
            assert self.sync(answers)["saved"] == [token]
            self.milliseconds.append((time.perf_counter() - started) * 1000)
            self.saved[token] = candidate
            if send_twice:
                assert self.sync(answers)["saved"] == [token]
        self.connection.close()
        return self
