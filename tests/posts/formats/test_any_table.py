import gzip
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest

from tests.posts.formats.helpers import X_ID, X_TIME, posts_in, read, save, save_dicts, save_lines, texts_in
from twitrank.core.errors import UserError
from twitrank.files import limits
from twitrank.platforms.records import PostRecord
from twitrank.posts.formats import read_posts


def test_only_text_is_required_and_an_empty_count_is_unknown(tmp_path):
    assert posts_in(save(tmp_path, "text,likes,reposts\nFire on the pier,,0\n")) == [
        PostRecord(text="Fire on the pier", likes=None, reposts=0)
    ]


def test_commas_in_a_file_of_one_column_are_text(tmp_path):
    assert texts_in(save(tmp_path, 'text\nRain, then snow\n"Quoted, too"\n')) == ["Rain, then snow", "Quoted, too"]


def test_a_title_of_many_hashtags_is_not_taken_for_comments_above_json(tmp_path):
    assert texts_in(save(tmp_path, "#flood " * 60 + "\ntext\nRain\n")) == ["Rain"]


def test_json_lines_take_the_same_columns_and_keep_a_numeric_id_exact(tmp_path):
    [post] = posts_in(
        save_lines(tmp_path, {"id": 307878904759201794, "text": "a", "author_verified": True, "likes": None})
    )
    assert (post.id, post.author_verified, post.likes) == ("307878904759201794", True, None)


def test_own_columns_are_never_unescaped_but_another_tools_posts_from_x_are(tmp_path):
    assert texts_in(save(tmp_path, "platform,text\nx,a &amp; b\n")) == ["a &amp; b"]
    assert texts_in(save(tmp_path, "tweet_id,full_text\n5,a &amp;amp; b &copy=1\n")) == ["a &amp; b &copy=1"]


def test_common_names_are_recognised(tmp_path):
    row = {"Date": "2024-03-25", "Time": "14:30", "Username": "@wire_desk", "Content": "Flood", "Like Count": "1.2K"}
    [post] = posts_in(save_dicts(tmp_path, row | {"Language": "NA", "URL": "https://example.org/flood"}))
    assert post == PostRecord(
        text="Flood",
        created_at=datetime(2024, 3, 25, 14, 30, tzinfo=UTC),
        author="wire_desk",
        likes=1200,
        link="https://example.org/flood",
    )


def test_columns_can_be_mapped_or_set_aside(tmp_path):
    path = save(tmp_path, "Quelle,Inhalt,id,Wann\nwire_desk,Hochwasser,row-1,01/02/2024 09:00\n")
    with pytest.raises(UserError, match=r"no column holds the posts' text.*'Inhalt'"):
        read(path)
    columns = {"text": "Inhalt", "author": "Quelle", "created_at": "Wann", "id": ""}
    [post] = posts_in(path, columns=columns, platform="mastodon", time_zone="Europe/Berlin", day_first=True)
    assert (post.id, post.platform, post.author) == ("", "mastodon", "wire_desk")
    assert post.created_at == datetime(2024, 2, 1, 8, tzinfo=UTC)


def test_a_late_date_decides_the_order_of_day_and_month_for_the_whole_file(tmp_path):
    posts = posts_in(save(tmp_path, "text,created_at\n" + "a,01/02/2024\n" * 700 + "b,13/02/2024\n"))
    assert posts[0].created_at == datetime(2024, 2, 1, tzinfo=UTC)


def test_a_local_time_is_corrected_by_the_id_of_a_post_on_x(tmp_path):
    [post] = posts_in(save(tmp_path, f"tweet_id,text,date\n{X_ID},a,2022-03-05 12:17:23\n"))
    assert post.created_at.isoformat() == X_TIME


def test_rounded_ids_are_reported_and_never_stored(tmp_path):
    posts, bad = read(save(tmp_path, "id,text\n1385699512715520000,a\n1.38569E+18,b\n42,c\n"))
    assert [post.id for post in posts] == ["42"]
    assert [(row.line, "rounded by a spreadsheet" in row.cause) for row in bad] == [(2, True), (3, True)]


@pytest.mark.parametrize("rounded", ["1.5E+18", "1500000000123450000"])
def test_a_rounded_id_is_recovered_from_the_posts_address(tmp_path, rounded):
    [post] = posts_in(save(tmp_path, f"id,text,url\n{rounded},a,https://x.com/wire_desk/status/{X_ID}?s=20\n"))
    assert (post.id, post.platform, post.author, post.link) == (X_ID, "x", "wire_desk", "")


def test_each_bad_row_has_its_file_line_and_cause(tmp_path):
    posts, bad = read(save(tmp_path, f"text,likes\ngood,1\nbad,1,2\n,2\n{'x' * (limits.MAX_TEXT + 1)},3\nlast,4\n"))
    assert [post.text for post in posts] == ["good", "last"]
    assert list(map(str, bad)) == [
        "posts.csv, line 3: it has 3 cells where the header has 2",
        "posts.csv, line 4: it has no text",
        "posts.csv, line 5: its text is longer than 100,000 characters",
    ]


def test_half_an_emoji_and_a_nul_are_dropped(tmp_path):
    assert texts_in(save(tmp_path, '{"text": "cut \\ud83d"}\n{"text": "a\\u0000b"}\n')) == ["cut", "ab"]


def test_what_was_read_before_a_file_breaks_off_is_not_lost(tmp_path):
    content = gzip.compress(("id,text\n" + "".join(f"{n},post {n * 7919}\n" for n in range(40_000))).encode())
    posts = []
    with pytest.raises(UserError, match="cut off"):
        posts.extend(read_posts(save(tmp_path, content[:-200])))
    assert len(posts) > 39_000


def test_a_file_of_nothing_but_bad_rows_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BAD_ROWS_IN_A_ROW", 50)
    with pytest.raises(UserError, match="50 rows in a row are bad"):
        read(save(tmp_path, "text,likes\n" + ",1\n" * 500))


def test_a_folder_is_read_whole_and_says_which_files_hold_no_posts(tmp_path):
    save(tmp_path, "text\nfirst\n", "a.CSV")
    save_lines(tmp_path, {"text": "second"}, name="deeper/b.jsonl")
    save(tmp_path, "query_id,grade\n1,2\n", "deeper/grades.csv")
    save(tmp_path, "text\nhidden\n", ".git/c.csv")
    posts, [skipped] = read(tmp_path)
    assert [post.text for post in posts] == ["first", "second"]
    assert (skipped.file, skipped.line) == ("deeper/grades.csv", 0)


def test_archives_read_like_folders_and_write_nothing_outside(tmp_path):
    with zipfile.ZipFile(tmp_path / "posts.zip", "w") as archive:
        archive.writestr("../../escaped.csv", "text\nzipped\n")
        archive.writestr("__MACOSX/._escaped.csv", "text\nnoise\n")
    with tarfile.open(tmp_path / "posts.tar.gz", "w:gz") as archive:
        archive.add(save(tmp_path, "text\ntarred\n"), "day/posts.csv")
    assert texts_in(tmp_path / "posts.zip") + texts_in(tmp_path / "posts.tar.gz") == ["zipped", "tarred"]


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1000)
    with zipfile.ZipFile(tmp_path / "posts.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("posts.csv", "text\n" + "a\n" * 1000)
    with pytest.raises(UserError, match=r"posts.zip: it unpacks to more than"):
        read(tmp_path / "posts.zip")


@pytest.mark.parametrize("cell", ["[{}]", "['{}']", '["{}"]', "('{}',)", "[{}, https://example.org/b]", "{}"])
def test_a_link_is_read_from_a_list_in_any_notation(tmp_path, cell):
    link = "https://example.org/o'brien_(ship)"
    [post] = posts_in(save_dicts(tmp_path, {"text": "Flood", "urls": cell.format(link)}))
    assert post.link == link
