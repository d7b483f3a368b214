import re

from playwright.sync_api import expect

from tests.posts.formats.helpers import save
from twitrank.jobs.models import UploadChunk
from twitrank.posts.models import Post


def test_an_admin_uploads_maps_imports_and_undoes(page_for, admin, run_jobs, tmp_path):
    page = page_for(admin)
    page.goto("/imports/")
    page.get_by_label("Files", exact=True).set_input_files(save(tmp_path, "Quelle;Inhalt\nwire_desk;Hochwasser\n"))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("alert")).to_contain_text("no column holds")

    page.get_by_label("Text", exact=True).select_option("Inhalt")
    expect(page.get_by_role("region", name="The first posts")).to_contain_text("Hochwasser")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Read 1 post: 1 new.")).to_be_visible()

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("for a worker")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("Posts removed: 1.")).to_be_visible()
    assert not Post.objects.exists()


def test_a_folder_travels_with_its_paths_and_without_pictures_or_messages(page_for, admin, tmp_path):
    save(tmp_path, "微博id,微博正文\nO0a1b2c3d,港口起火\n", "weibo/海城日报/77.csv")
    save(tmp_path, "picture", "weibo/海城日报/img/1.jpg")
    save(tmp_path, "private", "weibo/direct-messages.js")
    page = page_for(admin)
    page.goto("/imports/")
    page.get_by_label("Or a whole folder").set_input_files(tmp_path / "weibo")
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("region", name="The first posts")).to_contain_text("海城日报")
    assert list(UploadChunk.objects.values_list("path", flat=True)) == ["weibo/海城日报/77.csv"]


def test_only_the_public_files_of_an_archive_travel(page_for, admin, tmp_path):
    for name in ("tweets-part1.js", "note-tweet.js", "deleted-tweets.js", "account-creation-ip.js"):
        save(tmp_path, "window.YTD.tweets.part0 = []", f"data/{name}")
    page = page_for(admin)
    page.goto("/imports/")
    page.get_by_label("Or a whole folder").set_input_files(tmp_path / "data")
    page.get_by_role("button", name="Upload").click()
    expect(page).not_to_have_url(re.compile("/imports/$"))
    assert set(UploadChunk.objects.values_list("path", flat=True)) == {"data/tweets-part1.js", "data/note-tweet.js"}
