from judging.feeds.headlines import store_news
from judging.feeds.item import Item
from judging.queries.models import Query, Suggestion

HEADLINES = ["Nurses vote to strike", "Drought cuts coffee harvest", "Ferry runs aground", "Museum returns bronzes"]


def test_an_admin_dismisses_a_range_then_edits_and_accepts_the_rest(page_for, admin, run_jobs):
    store_news(map(Item, HEADLINES))
    run_jobs()
    page = page_for(admin)
    page.goto("/queries/suggested/")
    boxes = page.locator("[name=chosen]")
    boxes.nth(0).click()
    boxes.nth(2).click(modifiers=["Shift"])
    page.get_by_text("3 ticked").wait_for()
    page.get_by_role("button", name="Dismiss ticked").click()
    page.get_by_text("Dismissed 3").wait_for()

    page.get_by_label("Words").fill("my own words")
    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Accept ticked").click()
    page.get_by_text("Added 1 query").wait_for()
    assert Query.objects.get().words == "my own words"
    assert not Suggestion.objects.filter(state="dismissed", edited=True).exists()
