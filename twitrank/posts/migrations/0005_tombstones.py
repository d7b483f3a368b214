"""A tombstone for each deleted post, and a job that erases its reposts and clears its words from the file."""

import hashlib
from typing import Any

from django.db import migrations
from django.utils import timezone


def digest(platform: str, post_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{platform}\n{post_id}".encode(), digest_size=8).digest(), signed=True)


def add_tombstones(apps: Any, editor: Any) -> None:
    Post, Tombstone = apps.get_model("posts", "Post"), apps.get_model("posts", "Tombstone")
    deleted = Post.objects.filter(deleted=True).values_list("platform", "source_id")
    if Tombstone.objects.bulk_create([Tombstone(pk=digest(*post)) for post in deleted], batch_size=500):
        apps.get_model("jobs", "Job").objects.create(
            task="posts.erase_all_deleted",
            title="Erase the reposts of deleted posts",
            queue="slow",
            key="erase all deleted",
            recurring=True,
            next_run_at=timezone.now(),
        )


class Migration(migrations.Migration):
    dependencies = [("posts", "0004_versions_from_batches"), ("jobs", "0004_task_names")]

    operations = [migrations.RunPython(add_tombstones, migrations.RunPython.noop)]
