import pytest
from playwright.sync_api import expect

from twitrank.people.models import AccessToken, Invitation


@pytest.mark.parametrize(
    ("path", "field", "button", "model"),
    [("/account/", "Used by", "Make a token", AccessToken), ("/people/", "For whom", "Make a link", Invitation)],
)
def test_a_double_click_and_a_reload_make_one_secret(page_for, admin, path, field, button, model):
    page = page_for(admin)
    page.goto(path)
    page.get_by_label(field).fill("night desk")
    page.get_by_role("button", name=button).dblclick()
    expect(page.get_by_text("not shown again")).to_be_visible()
    page.reload()
    expect(page.get_by_text("not shown again")).to_be_hidden()
    assert model.objects.count() == 1
