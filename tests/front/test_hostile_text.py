"""Every text that a user or a post can supply is made hostile, and then every page, feed and export is read."""

import csv
import io
import re
from urllib.parse import urlencode

import pytest
from defusedxml import ElementTree
from django.db.models import CharField, F, TextField, Value
from django.db.models.functions import Concat, Left

from ranking.front.demo.builder import build
from tests.crawl import crawl
from twitrank.core.progress import Progress
from twitrank.ops.backup.contents import saved_models
from twitrank.platforms.records import PICTURE_LISTS
from twitrank.posts.models import Post

HOSTILE = "=1+1\"'></title><img src=x onerror=alert(1)>{{7*7}}]]>\x0b "
NOT_FROM_USERS = {"password", "task", "key", "tokens", "code", *PICTURE_LISTS}


@pytest.fixture
def hostile_site(db, admin):
    build(Progress())
    for model in saved_models():
        for field in model._meta.concrete_fields:
            free_text = isinstance(field, CharField | TextField) and (field.max_length or 100) >= 100
            if free_text and field.name not in NOT_FROM_USERS:
                text = Concat(Value(HOSTILE), F(field.name), output_field=TextField())
                model._base_manager.exclude(**{field.name: ""}).update(
                    **{field.name: Left(text, field.max_length or 10_000)}
                )
    Post.objects.update(link="javascript:alert(1)")


def test_hostile_text_stays_text(hostile_site, as_admin):
    search = urlencode({"q": f"fire {HOSTILE}"})
    starts = ["/", f"/?{search}", f"/search/?{search}", f"/api/search?{search}", "/api/news", "/news/feed.atom"]
    showed_it = 0
    for address, response in crawl(lambda address: as_admin.get(address, follow=True), starts):
        assert response.status_code == 200, address
        kind = response.headers["Content-Type"]
        body = (b"".join(response.streaming_content) if response.streaming else response.content).decode(
            errors="ignore"
        )
        showed_it += "onerror" in body
        if "html" in kind:
            assert "<img src=x" not in body and not re.search(r'(href|action)="\s*(javascript|=)', body), address
        elif "atom" in kind:
            assert not [tag for tag in ElementTree.fromstring(body).iter() if tag.tag.endswith("img")]
        elif "csv" in kind:
            assert not [cell for row in csv.reader(io.StringIO(body)) for cell in row if cell.startswith("=1+1")], (
                address
            )
    assert showed_it > 30
