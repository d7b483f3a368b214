"""Lets each connection choose the length of GIN's list of pending entries, which the index's own setting overrides."""

from collections.abc import Callable
from typing import Any

from django.db import migrations


def alter_index(change: str) -> Callable[[Any, Any], None]:
    def run(apps: Any, editor: Any) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f"ALTER INDEX posts_search {change}")

    return run


class Migration(migrations.Migration):
    dependencies = [("posts", "0014_cached_pictures")]
    operations = [
        migrations.RunPython(
            alter_index("RESET (gin_pending_list_limit)"), alter_index("SET (gin_pending_list_limit = 1024)")
        )
    ]
