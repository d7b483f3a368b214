import pytest

from tests.factories import make_post, make_posts
from twitrank.core.progress import Progress
from twitrank.jobs.queue import enqueue
from twitrank.platforms.records import Deletion
from twitrank.posts import index, reindex, tasks
from twitrank.posts.models import Batch, Post
from twitrank.posts.store import store
from twitrank.text.tokens import query_terms

pytestmark = pytest.mark.django_db


def with_old_tokens(post, tokens):
    stored = Post.objects.filter(pk=post.pk)
    index.backend().remove(list(index.entries_of(stored)))
    stored.update(tokens=tokens)
    index.backend().add(list(index.entries_of(stored)))
    return post.pk


class Interrupted(Progress):
    def report(self, done, total=None, message=""):
        raise KeyboardInterrupt


def test_it_goes_on_where_it_stopped_and_posts_are_found_meanwhile(monkeypatch):
    monkeypatch.setattr(reindex, "KEYS_A_QUERY", 1)
    older, _, newer = make_posts("F.B.I. raid", "calm day", "武漢 raid")
    older, newer = with_old_tokens(older, "f b i raid"), with_old_tokens(newer, "武漢 漢 raid")
    batches, stopped = Batch.objects.count(), Interrupted()
    with pytest.raises(KeyboardInterrupt):
        reindex.reindex_all(stopped)
    assert index.find(["raid"]) == [newer, older]
    assert (index.find(query_terms("武汉")), index.find(["fbi"])) == ([newer], [])

    resumed = Progress()
    resumed.checkpoint = stopped.checkpoint
    assert reindex.reindex_all(resumed) == 2
    assert resumed.checkpoint["read"] == 3
    assert (index.find(["fbi"]), index.find(["f"]), index.find(["武漢"])) == ([older], [], [])
    assert Batch.objects.count() == batches  # nothing is scored again


@pytest.mark.parametrize("typed", ["武漢", "武汉 地震", "漢", '"武漢發生"', "地震 -臺灣", '地震 -"臺灣發生"'])
def test_traditional_characters_are_found_before_the_job_has_reached_them(as_reader, typed):
    wanted, other = make_posts("武漢發生地震", "臺灣發生地震")
    with_old_tokens(wanted, "武漢 漢發 發生 生地 地震 震")
    with_old_tokens(other, "臺灣 灣發 發生 生地 地震 震")
    enqueue(tasks.reindex, title="Update the search index", key="reindex")
    first, *others = as_reader.get("/api/search", {"q": typed, "order": "newest"}).json()["results"]
    assert (first["text"], first["missing_words"], others) == (wanted.text, [], [])
    assert as_reader.get("/api/search", {"q": typed}).json()["results"][0]["text"] == wanted.text


def test_a_deletion_reaches_a_quotation_that_still_had_its_old_tokens():
    original = make_post("F.B.I. agents search the harbour office", author="ann")
    quotation = make_post("RT @ann: F.B.I. agents search the harbour office", author="bob")
    with_old_tokens(quotation, "rt ann f b i agent search the harbour offic")
    store([Deletion(original.platform, original.source_id)])
    reindex.reindex_all(Progress())
    assert list(Post.objects.values_list("text", "tokens", "deleted")) == [("", "", True)] * 2
    assert index.find(["harbour"]) == []
