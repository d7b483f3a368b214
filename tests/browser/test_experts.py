from playwright.sync_api import expect

from ranking.news.training.trainer import train
from tests.news.town import Log, add_town


def test_an_admin_bans_an_expert_and_the_next_model_does_without_it(page_for, admin, tmp_path):
    add_town(tmp_path)
    train(Log())
    page = page_for(admin)
    page.goto("/experts/")
    page.get_by_role("button", name="Ban valley_daily").click()
    expect(page.get_by_text("Train again to use them")).to_be_visible()

    train(Log())
    page.reload()
    candidates = page.get_by_role("table", name="Candidates in English")
    expect(candidates).to_contain_text("harbour_news")
    expect(candidates).not_to_contain_text("valley_daily")
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_role("row", name="PA vote")).to_be_visible()
