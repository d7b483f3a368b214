"""Asks for the words of the posts that are already stored."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def ask_for_words(apps: Any, editor: Any) -> None:
    Job = apps.get_model("jobs", "Job")
    Job.objects.filter(key="count words").delete()
    if apps.get_model("posts", "Post").objects.exists():
        Job.objects.create(
            task="posts.count_words",
            title="Learn new words for search",
            queue="quick",
            key="count words",
            recurring=True,
            next_run_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [("posts", "0010_words")]

    operations = [migrations.RunPython(ask_for_words, migrations.RunPython.noop)]
