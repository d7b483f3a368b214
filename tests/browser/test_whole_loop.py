"""From an empty site to a reader's front page, by clicks and keys alone, with the real server and workers."""

import pytest
from playwright.sync_api import expect

from tests.benchmarks.synthetic import write_site
from tests.site import ON_POSTGRESQL, PASSWORD, Site, wait_for

JOB_MILLISECONDS = 180_000
POSTS_TO_GRADE = 12


@pytest.fixture
def site():
    with Site(postgresql=ON_POSTGRESQL) as empty:
        empty.serve()
        yield empty


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def menu(page, section, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=section).click()
    page.get_by_role("navigation", name="This section").get_by_role("link", name=name).click()


def job_is_done(page):
    expect(page.locator(".badge.good, .badge.bad").first).to_be_visible(timeout=JOB_MILLISECONDS)
    expect(page.locator(".badge.bad")).to_have_count(0)


def invited(browser, admin, role):
    menu(admin, "Manage", "People")
    admin.locator("#id_role").select_option(label=role)
    click(admin, "Make a link")
    page = browser.new_page()
    page.goto(admin.get_by_label("One-time link").input_value())
    page.get_by_label("Name").fill(f"new_{role.lower()}")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    click(page, "Join")
    return page


def test_admin_then_editor_then_training_then_reader(browser, site):
    files = write_site(site.folder / "files", 5000)
    words = files.searches["event"][0]

    admin = browser.new_page()
    admin.goto(site.first_admin_link)
    admin.get_by_role("link", name="Upload posts").click()
    admin.locator("#files").set_input_files(files.posts)
    click(admin, "Upload")
    click(admin, "Import")
    job_is_done(admin)
    menu(admin, "Collect", "Files")
    admin.locator("#files").set_input_files(files.headlines)
    admin.get_by_label("News headlines").check()
    click(admin, "Upload")
    click(admin, "Import")
    job_is_done(admin)
    menu(admin, "Manage", "Set-up")
    admin.get_by_role("link", name="Add a query").click()
    admin.locator("#id_words").fill(words)
    admin.locator("#id_event_time").fill("")
    admin.get_by_label("Posts to draw").fill(str(POSTS_TO_GRADE))
    click(admin, "Save")

    editor = invited(browser, admin, "Editor")
    finished = editor.get_by_role("heading", name="This query is finished")
    for turn in range(POSTS_TO_GRADE):
        expect(editor.locator("#saved")).to_have_text("All saved")
        if not finished.is_visible():  # copies are graded once
            editor.keyboard.press(str(turn % 4))
    expect(finished).to_be_visible()
    expect(editor.locator("#saved")).to_have_text("All saved")

    for kind in ("ranker", "news"):
        menu(admin, "Manage", "Models")
        versions = admin.locator(".versions tbody tr").count()
        admin.get_by_role("button", name=f"Train the {kind}").click()
        expect(admin.locator("#started-job .badge.good")).to_be_visible(timeout=JOB_MILLISECONDS)
        expect(admin.locator(".versions tbody tr")).to_have_count(versions + 1)  # without a reload

    reader = invited(browser, admin, "Reader")
    wait_for(lambda: reader.reload() and reader.locator("article.news-item").count() > 3, "stories")
    reader.get_by_label("Search posts").fill(words)
    click(reader, "Search")
    expect(reader.locator("#search mark").first).to_be_visible()
    expect(reader.locator("article.news-item").first).to_be_visible()
    expect(reader.get_by_role("link", name="Judge")).to_have_count(0)
    assert "Traceback" not in site.log
