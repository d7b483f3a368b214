import gzip
import io
from contextlib import closing
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.factories import make_record
from tests.posts.commands import import_file
from tests.posts.formats.helpers import save
from tests.posts.state import empty_the_site
from twitrank.core import sql
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext
from twitrank.platforms.records import Deletion, PostRecord
from twitrank.posts.csv_export import write_posts
from twitrank.posts.file_import import read_into
from twitrank.posts.models import Import, Post
from twitrank.posts.store import store
from twitrank.posts.write_path.throttle import bulk_writes

pytestmark = pytest.mark.django_db
SILENT = Progress()


def exported():
    out = io.StringIO()
    write_posts(out, SILENT)
    return out.getvalue()


def stored_records():
    return [(post.as_record(), post.deleted) for post in Post.objects.select_related("account").order_by("pk")]


def test_the_report_counts_what_was_new_and_keeps_each_bad_row(tmp_path):
    import_file(save(tmp_path, "id,text,likes\n1,a,1\n2,b,1\n"))
    source = import_file(save(tmp_path, "id,text,likes\n1,a,1\n2,b,5\n3,c,1\n4,,1\n"))
    source.refresh_from_db()
    assert source.summary == "Read 3 posts: 1 new, 1 updated, 1 known already. Left out 1 bad row."
    assert list(map(str, source.left_out.all())) == ["posts.csv, line 5: it has no text"]


def test_row_numbers_taken_for_ids_are_reported_and_never_mix_two_posts(tmp_path):
    import_file(save(tmp_path, "id,text\n1,Flood in the old town\n2,The bridge is closed\n"))
    second = import_file(save(tmp_path, "id,text,likes\n1,Lunch was good,7\n2,The bridge is…,3\n"))
    assert "Kept the earlier text for 1 id" in second.summary
    assert dict(Post.objects.values_list("source_id", "likes")) == {"1": None, "2": 3}


def test_an_import_that_runs_again_counts_nothing_twice(tmp_path):
    path = save(tmp_path, "id,text,likes\n1,a,1\n2,,1\n")
    source = import_file(path)
    read_into(source, path, SILENT, None)
    assert (source.posts, source.added, source.bad_rows, source.left_out.count()) == (1, 1, 1, 1)


def test_a_file_that_breaks_off_fails_but_keeps_what_came_before(tmp_path):
    content = gzip.compress(("id,text\n" + "".join(f"{n},{'word ' * 100}\n" for n in range(2000))).encode())
    with pytest.raises(UserError, match="cut off"):
        import_file(save(tmp_path, content[:-20]))
    assert Import.objects.get().posts == Post.objects.count() > 1900


def test_an_import_slows_down_for_other_writers_and_leaves_commits_durable(transactional_db):
    on_sqlite = connection.vendor == "sqlite"
    durability = "PRAGMA synchronous" if on_sqlite else "SHOW synchronous_commit"
    before = sql.select(durability)
    with bulk_writes() as throttle, closing(connection.copy()) as other:
        assert throttle.batch_share() == 1
        other.cursor().execute("INSERT INTO posts_storestate (id, serial, posts, account_versions) VALUES (1, 0, 0, 0)")
        assert (throttle.batch_share() < 1) == on_sqlite
    assert sql.select(durability) == before


def test_batches_that_are_read_ahead_report_their_bad_rows_in_the_language_of_the_import(transactional_db, tmp_path):
    rows = [f"{n},{'' if 700 <= n < 1900 else 'word'}\n" for n in range(2500)]
    source = Import.objects.create()
    with translation.override("zh-hans"):
        read_into(source, save(tmp_path, "id,text\n" + "".join(rows)), SILENT, None)
        cause = gettext("it has no text")
    assert (Post.objects.count(), source.bad_rows, source.left_out.count()) == (1300, 1200, 1200)
    assert {row.cause for row in source.left_out.all()} == {cause} != {"it has no text"}


def test_a_large_import_leaves_the_database_able_to_find_ids_by_its_index(transactional_db, tmp_path):
    import_file(save(tmp_path, "id,text\n" + "".join(f"{n},{'word ' * 50}\n" for n in range(5000))))
    assert "index" in Post.objects.filter(source_id__in=list(map(str, range(40)))).explain().lower()


def test_deleted_and_wordless_posts_survive_the_round_trip_and_no_erased_word_leaves(tmp_path):
    gone = make_record("Withdrawn words", author="private_person")
    store([gone, make_record("", platform="bluesky"), Deletion("x", gone.id)])
    export = exported()
    assert "Withdrawn" not in export and "private_person" not in export
    empty_the_site()
    import_file(save(tmp_path, export))
    assert [(record.platform, deleted) for record, deleted in stored_records()] == [("x", True), ("bluesky", False)]
    assert exported() == export


words = st.text(st.sampled_from("a 震'\"=@-+,\t\r\n&;\\🔥0"), max_size=10) | st.sampled_from(
    ["NA", "&amp;", "007", "1e5"]
)
counts = st.none() | st.integers(0, 2**31 - 1)
times = st.datetimes(datetime(2007, 1, 1), datetime(2026, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
records = st.builds(
    PostRecord,
    id=st.sampled_from(["", "007", "1385699512715522051", "at://did:plc:a/b/c", "-5", "z0JH2lOMb"]),
    platform=st.sampled_from(["", "x", "weibo"]),
    created_at=times,
    counts_at=st.none() | times,
    text=words,
    author=words,
    author_name=words,
    author_description=words,
    author_location=words,
    author_verified=st.none() | st.booleans(),
    followers=counts,
    likes=counts,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(posts=st.lists(records, min_size=1, max_size=4))
def test_export_then_import_loses_nothing(tmp_path, posts):
    empty_the_site()
    store(posts)
    before, export = stored_records(), exported()
    empty_the_site()
    assert import_file(save(tmp_path, export)).bad_rows == 0
    assert stored_records() == before


def test_real_files_import_twice_without_change_and_survive_the_round_trip(shared, tmp_path):
    folders = [shared / "samples" / name for name in ("twarc2", "bluesky", "mastodon", "weibo-spider", "weibo-crawler")]
    for folder in folders:
        import_file(folder)
    export = exported()
    assert [import_file(folder).added for folder in folders] == [0] * 5
    assert exported() == export
    empty_the_site()
    import_file(save(tmp_path, export))
    assert exported() == export
