"""Archives, new models, restores and crashes: what must send nothing, and what must not send twice."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from ranking.beats.alerts import job, release
from ranking.beats.models import Alert, Beat
from ranking.inbox.models import Message
from tests.beats.test_alerts import BLAST, BLAST_AGAIN, DERAILED
from tests.beats.test_holding import OTHERS, QUIET
from tests.news.newsroom import story_of
from twitrank.core.progress import Progress
from twitrank.ops.backup.restore import restore_backup
from twitrank.ops.backup.snapshot import save_backup
from twitrank.posts.removal import remove_posts


@pytest.mark.parametrize(
    ("age", "messages"),
    [(timedelta(minutes=2), [[BLAST]]), (timedelta(hours=2), []), (timedelta(days=-30), []), (None, [])],
)
def test_of_a_file_only_posts_written_just_now_alert(desk, tmp_path, age, messages):
    written = (timezone.now() - age).isoformat() if age else ""
    path = tmp_path / "posts.csv"
    path.write_text(f"id,platform,created_at,text,author,followers\n77,x,{written},{BLAST},wire,500000\n")
    for _ in range(2):
        call_command("import", path, stdout=StringIO(), stderr=StringIO())
    assert desk.messages() == messages


def test_a_new_model_that_finds_news_in_recent_posts_sends_nothing(desk, newsroom):
    newsroom.rejects = "Explosion"
    post = desk.post(BLAST)
    newsroom.rejects = "lol"
    newsroom.go_live()
    assert desk.messages() == []
    assert story_of(post)


def test_a_post_that_arrives_with_a_new_model_still_alerts(desk, newsroom):
    desk.post("lol, nothing")
    desk.store(BLAST)
    newsroom.go_live()
    assert desk.messages() == [[BLAST]]


def test_removing_the_quoted_post_does_not_make_its_event_new_again(desk):
    quoted = desk.post(BLAST)
    desk.post(BLAST_AGAIN, "neighbour")
    desk.messages()
    remove_posts([quoted.pk])
    desk.post("Chemical plant explosion in Houston forces nearby roads to close")
    assert desk.messages() == []


@pytest.mark.django_db(transaction=True)
def test_a_restore_sends_nothing_and_later_posts_alert_again(desk, tmp_path, settings):
    settings.HOME = tmp_path
    desk.change(**QUIET)
    desk.post(BLAST)  # held
    desk.store(DERAILED)  # not yet scored
    save_backup(tmp_path / "site.zip", Progress())
    restore_backup(tmp_path / "site.zip", Progress())
    desk.wait(hours=3)
    assert desk.messages() == []
    desk.post(OTHERS[0])
    assert desk.messages() == [[OTHERS[0]]]


@pytest.mark.parametrize(("module", "step"), [(job, "alerts_for"), (job, "_save"), (job, "release"), (release, "send")])
def test_a_crash_after_any_step_neither_loses_nor_doubles_an_alert(desk, monkeypatch, module, step):
    whole = getattr(module, step)

    def crash(*args, **kwargs):
        whole(*args, **kwargs)
        raise RuntimeError("killed")

    desk.store(BLAST)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, crash)
        assert "killed" in desk.run_jobs(may_fail=True)[-1].message
    desk.wait(minutes=5)
    assert desk.messages() == [[BLAST]]
    assert Alert.objects.count() == Message.objects.count() == 1


def test_beats_that_catch_nothing_cost_no_queries(desk, reader, django_assert_max_num_queries):
    desk.post(BLAST)
    with CaptureQueriesContext(connection) as few:
        desk.post(DERAILED)
    Beat.objects.bulk_create(Beat(name=f"Beat {n}", owner=reader, words=f"word{n}") for n in range(200))
    with django_assert_max_num_queries(len(few) + 1):
        desk.post(OTHERS[0])
