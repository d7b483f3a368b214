"""A throw-away TwitRank, driven from outside as its users would: real commands, real processes, real HTTP."""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import requests

from twitrank.platforms.registry import APIS

ROOT = Path(__file__).resolve().parents[1]
PASSWORD = "a long test password"
ON_POSTGRESQL = os.environ.get("DATABASE_URL", "").startswith("postg")
POSTGRESQL_URL = os.environ["DATABASE_URL"] if ON_POSTGRESQL else os.environ.get("TEST_POSTGRESQL_URL", "")
_PLATFORM_ADDRESSES = [endpoint.setting for api in APIS.values() for endpoint in api.endpoints]

# For Site.python.
SCORE_POSTS = """
from ranking.news.pipeline.steps import catch_up
from twitrank.core.progress import Progress
catch_up(Progress())
"""
OPEN_QUERY = """
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from twitrank.posts.models import Post
query = Query.objects.create(words="everything new", fixed=True)
add_candidates(query, list(Post.objects.order_by("-pk").values_list("pk", flat=True)[:{candidates}]))
print(query.pk)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


class Site:
    """Use it in a `with`. On SQLite, unless `postgresql`: then in a new database at POSTGRESQL_URL."""

    empty_home = None  # see `databases_made_once`

    def __init__(self, postgresql=False, *, first_start=False, **environment):
        self.folder = Path(tempfile.mkdtemp(prefix="twitrank-site-"))
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes, self.people = [], set()
        self.database = f"twitrank_site_{secrets.token_hex(6)}" if postgresql else ""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TWITRANK_", "DJANGO_"))}
        self.environment = inherited | {f"TWITRANK_{name}": "" for name in _PLATFORM_ADDRESSES}
        self.environment |= {"TWITRANK_HOME": str(self.folder / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment["TWITRANK_FETCH_PICTURES"] = "0"
        if postgresql:
            self.administer(f"CREATE DATABASE {self.database}")
            self.environment["DATABASE_URL"] = re.sub(
                r"(://[^/]*)[^?]*", rf"\1/{self.database}", POSTGRESQL_URL, count=1
            )
        elif self.empty_home and not first_start:
            shutil.copytree(self.empty_home, self.folder / "home")
        self.environment |= environment

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        if self.database:
            self.administer(f"DROP DATABASE {self.database} WITH (FORCE)")
        shutil.rmtree(self.folder, ignore_errors=True)

    @staticmethod
    def administer(sql):
        with psycopg.connect(POSTGRESQL_URL, autocommit=True) as connection:
            connection.execute(sql)

    def command_line(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def attempt(self, *arguments, **options):
        """A finished `twitrank` command, whatever its status."""
        line = self.command_line(*arguments)
        return subprocess.run(line, env=self.environment, capture_output=True, encoding="utf-8", **options)

    def run(self, *arguments, **options):
        """What a `twitrank` command printed. It must succeed."""
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, f"twitrank {arguments} failed: {result.stderr}"
        return result.stdout

    def python(self, code):
        """What `code` printed, run inside the site: for arranging and looking at what no command covers."""
        return self.run("shell", "--no-imports", "--command", code)

    def start(self, *arguments, **options):
        with (self.folder / "log").open("a") as log:
            process = psutil.Popen(
                self.command_line(*arguments), env=self.environment, stdout=log, stderr=log, **options
            )
        self.processes.append(process)
        return process

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    @property
    def first_admin_link(self):
        return re.findall(r"http\S+/welcome/[\w-]+/", self.log)[-1]

    def serve(self, *arguments, **options):
        server = self.start("serve", "--port", self.port, *arguments, **options)

        def answers():
            assert server.poll() is None, self.log
            with suppress(requests.RequestException):
                return requests.get(f"{self.url}/health/", timeout=60).ok

        wait_for(answers, "the server")
        return server

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            if process.poll() is None:
                process.send_signal(signal.SIGTERM)
                try:
                    process.wait(15)
                except psutil.TimeoutExpired:
                    process.kill()

    def sign_in(self, name="admin", role="admin"):
        """A requests session of this person, who is added if new. It sends the CSRF header by itself."""
        if name not in self.people:
            self.run("user", "add", name, "--role", role, input=PASSWORD)
            self.people.add(name)
        session = requests.Session()
        session.trust_env = False
        session.get(f"{self.url}/login/")
        form = {"username": name, "password": PASSWORD, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        assert session.post(f"{self.url}/login/", form, allow_redirects=False).status_code == 302
        session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
        return session


@contextmanager
def databases_made_once():
    """Sites on SQLite begin with a copy of an empty database, unless they are to have their `first_start`."""
    with Site() as empty:
        empty.python("pass")
        Site.empty_home = empty.folder / "home"
        try:
            yield
        finally:
            Site.empty_home = None
