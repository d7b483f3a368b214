"""Asks for new tokens: traditional characters, dotted initials and hashtags are read differently from here on."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def ask_for_reindex(apps: Any, editor: Any) -> None:
    Job = apps.get_model("jobs", "Job")
    Job.objects.filter(key="reindex").delete()
    if apps.get_model("posts", "Post").objects.exists():
        Job.objects.create(
            task="posts.reindex",
            title="Update the search index",
            queue="slow",
            key="reindex",
            recurring=True,
            next_run_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [("posts", "0008_remove_import_queries")]

    operations = [migrations.RunPython(ask_for_reindex, migrations.RunPython.noop)]
