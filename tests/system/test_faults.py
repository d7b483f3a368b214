"""Each test breaks something while editors grade and a job runs. `Newsroom.finish` checks that nothing was lost."""

import os
import resource
import shutil
import signal
import subprocess

import psutil
import pytest
import requests

from tests.site import Site, free_port, wait_for
from tests.system.newsroom import Newsroom

NEW_POSTS = 20_000
TWO_JOBS = """
from tests.jobs.tasks import wait_for_file
from twitrank.jobs.queue import enqueue
for path in {paths!r}:
    enqueue(wait_for_file, title="Wait", arguments=dict(path=path))
"""
OLD_DELIVERIES = """
from rq import Queue
from tests.jobs.tasks import greet
from twitrank.jobs.delivery import connect
from twitrank.jobs.queue import enqueue
for path in ("twitrank.jobs.rq_worker.receive", "twitrank.jobs.no_such_module.receive"):
    job = enqueue(greet, title="Greet")
    Queue("quick", connection=connect()).enqueue(path, job.pk, job_id=f"job-{job.pk}-0", job_timeout=-1)
"""
JOB_STATES = """
from twitrank.jobs.models import Job
print(list(Job.objects.order_by("pk").values_list("state", "interruptions")))
"""


@pytest.fixture(scope="module")
def big_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("faults") / "big.csv"
    rows = (f"n{n},x,2020-01-01T00:00:00Z,de,Meldung {n} vom Kai {n % 97},quay_{n % 50}\n" for n in range(NEW_POSTS))
    path.write_text("id,platform,created_at,language,text,author\n" + "".join(rows))
    return path


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until_partly_imported(room):
    wait_for(lambda: room.get("/api/search?q=Meldung").json()["results"], "the first posts")


def start_redis(site):
    """On the same port each time."""
    if not shutil.which("redis-server"):
        pytest.skip("needs Redis: redis-server is not on PATH")
    url = site.environment["REDIS_URL"] = site.environment["REDIS_URL"] or f"redis://127.0.0.1:{free_port()}"
    line = ["redis-server", "--bind", "127.0.0.1", "--port", url.rpartition(":")[2], "--save", ""]
    site.processes.append(redis := psutil.Popen(line, cwd=site.folder, stdout=subprocess.DEVNULL))
    return redis


def test_the_web_server_is_killed(open_site, big_file):
    site = open_site()
    server = site.serve("--processes", 2)
    with Newsroom(site) as room:
        room.start_import(big_file)
        wait_until_partly_imported(room)
        children = server.children(recursive=True)
        server.kill()
        wait_for(lambda: all(map(is_gone, children)), "the orphans to stop")
        site.serve()
        assert room.finish("Import")["posts"] == room.at_start["posts"] + NEW_POSTS


def test_a_worker_is_killed_in_an_import(open_site, big_file):
    site = open_site()
    server = site.serve()
    with Newsroom(site) as room:
        room.start_import(big_file)
        wait_until_partly_imported(room)
        room.slow_workers(server)[0].kill()
        assert room.finish("Import")["posts"] == room.at_start["posts"] + NEW_POSTS


@pytest.mark.parametrize(("kind", "method"), [("ranker", "logistic"), ("news", "default")])
def test_a_worker_is_killed_in_training(open_site, kind, method):
    site = open_site()
    server = site.serve()
    with Newsroom(site) as room:
        room.start_training(kind, method)
        wait_for(lambda: room.has_job("Train", "running"), "training to start")
        server.suspend()  # so that no new worker starts before we have looked
        for worker in room.slow_workers(server):
            worker.kill()
        live_after_the_kill = room.state()["live"][kind]
        server.resume()
        assert live_after_the_kill == room.at_start["live"][kind]
        room.sees_pages_served()
        assert room.finish("Train")["versions"] == room.at_start["versions"] + 1


def test_redis_goes_down_and_comes_back_empty(open_site, big_file):
    site = open_site()
    redis = start_redis(site)
    site.serve("--web-only")
    site.start("schedule")
    with Newsroom(site) as room:
        room.start_import(big_file)  # no worker yet, so its note waits in Redis, and is lost with it
        site.start("rqworker", "quick")
        room.sees_grading_go_on()
        redis.kill()
        room.sees_grading_go_on()
        room.sees_pages_served()
        assert room.get("/health/").json()["redis"] == "down"
        wait_for(lambda: "Redis does not answer" in room.get("/jobs/").text, "the notice")
        assert "Redis does not answer" in room.get("/").text
        start_redis(site)
        wait_for(lambda: room.get("/health/").json()["redis"] == "ok", "Redis")
        wait_for(lambda: "Redis does not answer" not in room.get("/jobs/").text, "the notice to go")
        site.environment["TWITRANK_HOME"] = (
            str(site.folder / "another machine") if site.database else site.environment["TWITRANK_HOME"]
        )
        site.start("rqworker", "slow")
        assert room.finish("Import")["posts"] == room.at_start["posts"] + NEW_POSTS


def test_an_rq_worker_outlives_losing_redis_in_a_job_and_hands_its_job_back_when_stopped():
    with Site(DJANGO_SETTINGS_MODULE="tests.jobs.settings") as site:
        redis = start_redis(site)
        first, second = (site.folder / name for name in ("first", "second"))
        site.python(TWO_JOBS.format(paths=[str(first), str(second)]))
        site.start("schedule")
        worker = site.start("rqworker")
        wait_for(first.with_suffix(".started").exists, "the first job")
        redis.kill()
        first.touch()
        wait_for(lambda: "quitting" in site.log, "RQ to give up")
        start_redis(site)
        wait_for(second.with_suffix(".started").exists, "the second job")
        worker.terminate()
        assert worker.wait(60) == 0
        assert site.python(JOB_STATES) == "[('done', 0), ('waiting', 0)]\n"


def test_deliveries_that_another_release_left_in_redis_hold_up_no_job():
    with Site(DJANGO_SETTINGS_MODULE="tests.jobs.settings") as site:
        start_redis(site)
        site.python(OLD_DELIVERIES)
        site.run("rqworker", "--burst")
        assert site.python(JOB_STATES) == "[('done', 0), ('waiting', 0)]\n"
        site.serve()
        wait_for(lambda: site.python(JOB_STATES) == "[('done', 0), ('done', 0)]\n", "a second delivery")


def test_the_database_connection_is_cut(needs_postgresql, open_site, big_file):
    site = open_site(postgresql=True)
    site.serve()
    with Newsroom(site) as room:
        room.start_import(big_file)
        wait_until_partly_imported(room)
        site.administer(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS false")
        site.administer(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{site.database}'"
        )
        assert requests.get(f"{site.url}/health/").status_code == 503
        page = room.get("/")
        assert page.status_code == 503 and site.database not in page.text
        site.administer(f"ALTER DATABASE {site.database} ALLOW_CONNECTIONS true")
        assert room.finish("Import")["posts"] == room.at_start["posts"] + NEW_POSTS


def test_ctrl_c_leaves_no_process_behind_and_the_job_goes_on_later(open_site, big_file):
    site = open_site()
    server = site.serve(
        "--processes", 2, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    with Newsroom(site) as room:
        room.start_import(big_file)
        wait_until_partly_imported(room)
        children = server.children(recursive=True)
        os.killpg(server.pid, signal.SIGINT)
        assert server.wait(60) == 0
        assert children and all(map(is_gone, children)) and "Traceback" not in site.log
        site.serve()
        assert room.finish("Import")["posts"] == room.at_start["posts"] + NEW_POSTS


def test_a_full_disk_is_named_and_damages_nothing(open_site, big_file):
    """A limit on file size stands in for the disk: the system refuses the write in the same place."""
    site = open_site(postgresql=False)
    graded = site.run("export", "judgments")
    kept = site.folder / "kept.zip"
    site.run("backup", kept)
    whole = kept.read_bytes()

    def full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    for command in (["import", big_file], ["backup", kept]):
        result = site.attempt(*command, preexec_fn=full)
        assert result.returncode == 1 and result.stderr.splitlines()[-1].startswith("The disk is full")

    assert kept.read_bytes() == whole and site.run("export", "judgments") == graded
    check = "from twitrank.core.sql import select; print(select('PRAGMA integrity_check'))"
    assert site.python(check) == "[('ok',)]\n"
    site.run("import", big_file)
    assert site.python("from twitrank.posts.models import Post; print(Post.objects.count())") == f"{6000 + NEW_POSTS}\n"
