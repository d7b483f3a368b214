"""Spending is all X's, and StreamState's one row is Bluesky's."""

from typing import Any

from django.db import migrations

COST = ("month", "microdollars")
STREAM = ("cursor", "problem", "read_at")


def name_platforms(apps: Any, editor: Any) -> None:
    model = apps.get_app_config("sources").get_model
    for cost in model("Spending").objects.order_by("month").values(*COST):
        model("MonthlyCost").objects.create(platform="x", **cost)
    for status in model("StreamState").objects.filter(pk=1).values(*STREAM):
        model("StreamStatus").objects.create(platform="bluesky", **status)
    model("Spending").objects.all().delete()
    model("StreamState").objects.all().delete()


def unname_platforms(apps: Any, editor: Any) -> None:
    model = apps.get_app_config("sources").get_model
    for cost in model("MonthlyCost").objects.filter(platform="x").values(*COST):
        model("Spending").objects.create(**cost)
    for status in model("StreamStatus").objects.filter(platform="bluesky").values(*STREAM):
        model("StreamState").objects.create(pk=1, **status)
    model("MonthlyCost").objects.filter(platform="x").delete()
    model("StreamStatus").objects.filter(platform="bluesky").delete()


class Migration(migrations.Migration):
    dependencies = [("sources", "0004_rows_by_platform")]
    operations = [migrations.RunPython(name_platforms, unname_platforms)]
