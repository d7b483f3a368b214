"""Each story starts as an event of its own. Every post is then scored again, which groups them."""

from typing import Any

from django.db import migrations
from django.db.models import F

COPIED = (
    "id, account_key, language, platforms, posts, accounts, weight, heat, reason, first_at, last_at, changed_at, "
    "pinned_at, hidden, title"
)


def make_events(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(
        f"INSERT INTO news_event ({COPIED}, story_count, developed_at, fact_check, grouped) "
        f"SELECT {COPIED}, 1, first_at, '', FALSE FROM news_story"
    )
    apps.get_model("news", "Story").objects.update(event=F("id"))
    apps.get_model("news", "NewsState").objects.update(version=None)


def drop_events(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DELETE FROM news_event")


class Migration(migrations.Migration):
    dependencies = [("news", "0006_events")]

    operations = [migrations.RunPython(make_events, drop_events)]
