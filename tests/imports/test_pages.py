import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.feeds.headlines import headline_texts
from judging.imports import preview
from tests.factories import make_post
from twitrank.jobs.models import Upload
from twitrank.posts.models import Import, Post

STRANGE = "Quelle,Inhalt,id\nwire_desk,Hochwasser <script>,row-1\n"


def file(content, name="posts.csv"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


def upload(client, content, name="posts.csv", **fields):
    """Where the upload leads."""
    return client.post("/imports/", {"files": file(content, name), **fields}).url


def test_an_upload_is_previewed_then_imported_then_reported(as_admin, run_jobs):
    url = upload(as_admin, "text,likes\nThe pier is on fire,1\nSecond,many\n,3\n")
    page = as_admin.get(url).text
    assert "The pier is on fire" in page and "line 3: likes" in page and "line 4" in page
    assert not Post.objects.exists()

    report = as_admin.post(url, {"action": "import"}).url
    assert "hx-trigger" in as_admin.get(report).text
    run_jobs()
    page = as_admin.get(report).text
    assert "Read 2 posts: 2 new. Left out 1 bad row. Could not read 1 value." in page
    assert "<code>likes</code> → likes" in page and "an id: 2; without a time: 2; without a platform: 2" in page
    assert b"posts.csv,4,it has no text" in as_admin.get(f"{report}left-out.csv").getvalue()
    assert not Upload.objects.exists()


def test_a_running_imports_report_polls_once_for_the_job_and_the_workers_notice(as_admin):
    report = as_admin.post(upload(as_admin, "text\nThe pier is on fire\n"), {"action": "import"}).url
    page = as_admin.get(report).text
    (poller,) = re.findall(r"<[^<>]*hx-trigger[^<>]*>", page)
    assert 'id="report"' in poller and 'hx-select-oob="#jobs-notice"' in poller
    assert "for a worker" in page


def test_columns_are_mapped_on_the_page_and_their_text_stays_text(as_admin, run_jobs):
    url = upload(as_admin, STRANGE)
    assert "no column holds" in as_admin.get(url).text
    mapping = {"column_text": "Inhalt", "column_author": "Quelle", "column_id": " ", "platform": "mastodon"}
    page = as_admin.post(url, mapping).text
    assert "What will be stored" in page and "Hochwasser <script>" not in page
    as_admin.post(url, mapping | {"action": "import"})
    run_jobs()
    post = Post.objects.get()
    assert (post.text, post.account.handle, post.platform) == ("Hochwasser <script>", "wire_desk", "mastodon")
    assert post.source_id != "row-1"


def test_a_failed_import_names_its_cause_and_can_be_mapped_again(as_admin, run_jobs):
    url = upload(as_admin, STRANGE)
    report = as_admin.post(url, {"action": "import"}).url
    run_jobs(may_fail=True)
    page = as_admin.get(report).text
    assert "no column holds" in page and url in page
    as_admin.post(url, {"action": "import", "column_text": "Inhalt"})
    run_jobs()
    assert Post.objects.count() == 1


def test_a_wrong_choice_is_explained_and_imports_nothing(as_admin):
    page = as_admin.post(upload(as_admin, "text\na\n"), {"action": "import", "time_zone": "Mars/Olympus"}).text
    assert "is not a time zone" in page
    assert not Import.objects.exists()


def test_a_second_click_starts_no_second_import(as_admin):
    url = upload(as_admin, "text\na\n")
    assert as_admin.post(url, {"action": "import"}).url == as_admin.post(url, {"action": "import"}).url
    assert Import.objects.count() == 1


def test_an_upload_can_be_discarded(as_admin):
    url = upload(as_admin, "text\na\n")
    as_admin.post(url, {"action": "discard"})
    assert "imported or discarded" in as_admin.get(url, follow=True).text


def test_an_empty_form_says_what_to_do(as_admin):
    assert "Choose a file" in as_admin.post("/imports/", follow=True).text


def test_a_folder_keeps_the_paths_that_name_its_authors(as_admin, run_jobs):
    posts = file("微博id,微博正文\nO0a1b2c3d,港口起火\n", "77.csv")
    url = as_admin.post("/imports/", {"folder": posts, "paths": json.dumps(["weibo/海城日报/77.csv"])}).url
    as_admin.post(url, {"action": "import"})
    run_jobs()
    assert Post.objects.get().account.handle == "海城日报"


def test_headlines_are_previewed_then_imported_then_undone(as_admin, run_jobs):
    url = upload(as_admin, "date,title\n2024-03-02,Storm closes the harbour\n", "news.txt", holds="headlines")
    page = as_admin.get(url).text
    assert "Storm closes the harbour" in page and "Not used: date" in page and not headline_texts("en")
    report = as_admin.post(url, {"action": "import"}).url
    run_jobs()
    assert headline_texts("en") == ["Storm closes the harbour"]
    as_admin.post(f"{report}undo/")
    run_jobs()
    assert not headline_texts("en")


@pytest.mark.parametrize(
    "content", [b"", b"\x1f\x8b\x08broken", b"PK\x03\x04broken", b'{"text": "half \\ud83d", "\\udc00": 1}']
)
def test_a_preview_of_a_broken_file_is_still_a_page(as_admin, content):
    assert as_admin.get(upload(as_admin, content)).status_code == 200


def test_a_large_file_is_previewed_from_its_start_unless_it_is_a_zip(as_admin, monkeypatch):
    monkeypatch.setattr(preview, "_CHUNKS_READ", 1)
    content = "text\n" + "The pier is on fire\n" * 60_000
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("posts.csv", content)
    assert "The pier is on fire" in as_admin.get(upload(as_admin, content)).text
    assert "too large to preview" in as_admin.get(upload(as_admin, packed.getvalue(), "posts.zip")).text


def test_an_import_is_undone_from_its_report_once_it_has_ended(as_admin, run_jobs):
    report = as_admin.post(upload(as_admin, "text\na\n"), {"action": "import"}).url
    assert "still at work" in as_admin.post(f"{report}undo/", follow=True).text
    run_jobs()
    as_admin.post(f"{report}undo/")
    run_jobs()
    assert "Undone. Posts removed: 1." in as_admin.get(report).text
    assert not Post.objects.exists()


def test_the_export_is_safe_in_a_spreadsheet(as_admin):
    make_post("=cmd()", id="1385699512715522051")
    export = as_admin.get("/imports/posts.csv").getvalue().decode()
    assert export.startswith("\ufeffid,platform,created_at,text,")
    assert "1385699512715522051\t," in export and ",'=cmd()," in export


def test_only_admins_import_and_export(as_editor):
    assert as_editor.post("/imports/", {"files": file("text\na\n")}).status_code == 403
    assert as_editor.get("/imports/posts.csv").status_code == 403


def test_the_lists_take_as_many_queries_however_long_they_are(as_admin, run_jobs, count_queries):
    counts = []
    for rows in (1, 5):
        for _ in range(rows):
            report = as_admin.post(upload(as_admin, "text,likes\na,1\n" + "b,many\n" * rows), {"action": "import"}).url
        run_jobs()
        counts.append((count_queries(as_admin, "/imports/"), count_queries(as_admin, report)))
    assert counts[0] == counts[1]
