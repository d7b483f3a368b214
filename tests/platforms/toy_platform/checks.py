"""test_toy_platform.py runs these in a process that has the toy's folder among the platforms."""

import threading
from decimal import Decimal

import pytest
from django.core.management import call_command

from judging.queries.models import Query
from judging.sources.budget import MonthlyBudget
from judging.sources.connections import save_keys
from judging.sources.models import Connection, StreamStatus
from tests.fake_platforms.fixtures import eventually
from tests.fake_platforms.service import Answer, Service, has_words
from tests.posts.formats.helpers import save
from twitrank.jobs.registry import STREAMS
from twitrank.posts.models import Post
from twitrank.posts.store import find_keys

PASSWORD = "squeak-squeak"


class FakeToy(Service):
    routes = {"/search": "search", "/stream": "everything"}

    def handle_of(self, name):
        return name

    def id_of(self, message):
        return str(message.number)

    def everything(self, request):
        return [{"id": each.id, "text": each.text, "by": each.author.handle} for each in self.messages]

    def search(self, request):
        if request.authorization != PASSWORD:
            raise Answer(401, {})
        return [each for each in self.everything(request) if has_words(each["text"], request.query["words"].split())]


@pytest.fixture
def toy(db, settings):
    with FakeToy().running() as service:
        settings.ALLOW_PRIVATE_ADDRESSES = True
        settings.TOY_URL, settings.TOY_STREAM_URL = service.url, f"{service.url}/stream"
        witness = service.join("witness")
        service.publish(witness, "A fire in the harbour")
        service.publish(witness, "Lunch was good")
        yield service


def test_its_files_are_imported_and_its_posts_are_linked(as_admin, tmp_path):
    assert "<b>Toy:</b> its export of squeaks." in as_admin.get("/imports/").text
    call_command("import", save(tmp_path, "number,squeak,squeaker\n#71,Harbour fire,witness\n"))
    call_command("import", save(tmp_path, "id,text,platform\n72,Harbour dues,Toy Box\n", "more.csv"))

    first, second = Post.objects.order_by("source_id")
    assert [(post.platform, post.source_id) for post in (first, second)] == [("toy", "71"), ("toy", "72")]
    assert find_keys(None, ["#71"]) == {"#71": first.pk}
    page = as_admin.get("/search/", {"q": "harbour", "platform": "toy"}).text
    assert 'href="https://toy.example/squeaks/71"' in page
    assert first.account.url == "https://toy.example/witness"


def test_it_is_connected_and_fetched_from_through_the_pages(as_admin, toy, run_jobs):
    page = as_admin.get("/sources/").text
    assert "Toy needs a key" in page and "Toy charges $0.02 a post" in page
    for password, answer in (("wrong", "did not accept"), (PASSWORD, "accepted the password. Its stream answers too")):
        assert answer in as_admin.post("/sources/toy/connect/", {"toy-password": password}, follow=True).text
    as_admin.post("/sources/toy/budget/", {"monthly_budget": "5"})

    query = Query.objects.create(words="harbour fire")
    path, asked = f"/sources/queries/{query.pk}/fetch/", {"platforms": "toy", "posts": 10}
    page = as_admin.post(path, asked).text
    assert "The cost on Toy" in page and "Spend up to $0.40" in page
    as_admin.post(path, asked | {"agreed": "yes"})
    run_jobs()

    assert [candidate.post.text for candidate in query.candidates.all()] == ["A fire in the harbour"]
    assert (MonthlyBudget("toy").left(), MonthlyBudget("x").spent()) == (Decimal("4.98"), 0)


def test_one_page_asks_before_spending_on_two_platforms(as_admin, toy):
    query = Query.objects.create(words="harbour fire")
    page = as_admin.post(f"/sources/queries/{query.pk}/fetch/", {"platforms": ["toy", "x"], "posts": 10}).text
    assert "The cost on Toy and X" in page and "Spend up to $0.60" in page


def test_the_schedule_reads_its_stream(transactional_db, as_admin, toy):
    save_keys("toy", {"password": PASSWORD})
    Connection.change("toy", monthly_budget=5)
    query = Query.objects.create(words="harbour fire")
    asked = {"platforms": "toy", "posts": 10, "follow": "yes", "agreed": "yes"}
    as_admin.post(f"/sources/queries/{query.pk}/fetch/", asked)

    stop = threading.Event()
    threads = [threading.Thread(target=stream, args=[stop]) for stream in STREAMS]
    for thread in threads:
        thread.start()
    try:
        eventually(lambda: StreamStatus.of("toy").cursor == 2)
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert [candidate.post.text for candidate in query.candidates.all()] == ["A fire in the harbour"]
    assert StreamStatus.of("bluesky").cursor is None
