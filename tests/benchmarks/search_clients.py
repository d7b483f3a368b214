"""Search engines over one kept-alive connection each, so that their times compare."""

import json
import subprocess
import tempfile
from contextlib import suppress
from http.client import HTTPConnection
from urllib.parse import urlencode

from tests.benchmarks.typed_searches import TOP, rows_of
from tests.site import free_port, wait_for


def _ask(connection, method, address, body, headers):
    connection.request(method, address, body, headers)
    response = connection.getresponse()
    answer = response.read()
    assert response.status < 300, answer
    return json.loads(answer)


class Reader:
    def __init__(self, site):
        self._headers = {"Cookie": f"sessionid={site.sign_in('reader', 'reader').cookies['sessionid']}"}
        self._connection = HTTPConnection("127.0.0.1", site.port)

    def get(self, route, **parameters):
        return _ask(self._connection, "GET", f"{route}?{urlencode(parameters)}", None, self._headers)

    def search(self, words, limit=TOP):
        return self.get("/api/search", q=words, limit=limit)["results"]


class Meilisearch:
    """With its defaults, on loopback and without analytics. It is given only the posts' text."""

    def __init__(self, files):
        self._posts = [{"id": row["id"], "text": row["text"]} for file in files for row in rows_of(file)]

    def __enter__(self):
        self._folder, port = tempfile.TemporaryDirectory(), free_port()
        line = ["meilisearch", "--no-analytics", "--http-addr", f"127.0.0.1:{port}", "--log-level", "OFF"]
        self._process = subprocess.Popen(line, cwd=self._folder.name, stderr=subprocess.DEVNULL)
        self._connection = HTTPConnection("127.0.0.1", port)
        try:
            self.name = f"Meilisearch {wait_for(self._version, 'Meilisearch')}"
            documents = [{"key": key, "text": post["text"]} for key, post in enumerate(self._posts)]
            task = self._call("POST", "/indexes/posts/documents?primaryKey=key", documents)["taskUid"]
            wait_for(lambda: self._call("GET", f"/tasks/{task}")["status"] == "succeeded", "its index", seconds=900)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()
        self._folder.cleanup()

    def search(self, words, limit=TOP):
        hits = self._call("POST", "/indexes/posts/search", {"q": words, "limit": limit})["hits"]
        return [self._posts[hit["key"]] for hit in hits]

    def _version(self):
        with suppress(OSError):
            return self._call("GET", "/version")["pkgVersion"]
        self._connection.close()
        return None

    def _call(self, method, address, body=None):
        sent = body and json.dumps(body).encode()
        return _ask(self._connection, method, address, sent, {"Content-Type": "application/json"})
