from datetime import date

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from judging.sources.models import MonthlyCost, PlatformKey, StreamStatus

BEFORE = ("sources", "0003_encrypt_secrets")
MONTH = date(2026, 3, 1)


def go_back():
    executor = MigrationExecutor(connection)
    executor.migrate([BEFORE])
    return executor.loader.project_state(BEFORE).apps.get_app_config("sources").get_model


def test_keys_costs_and_the_streams_place_survive_the_way_back_and_forth(transactional_db):
    PlatformKey.objects.create(platform="x", keys="encrypted")
    MonthlyCost.objects.create(platform="x", month=MONTH, microdollars=1_500_000)
    StreamStatus.change("bluesky", cursor=41, problem="It broke off.")
    try:
        model = go_back()
        assert model("Secret").objects.get().keys == "encrypted"
        assert model("Spending").objects.get(month=MONTH).microdollars == 1_500_000
        assert model("StreamState").objects.get(pk=1).cursor == 41
    finally:
        call_command("migrate", verbosity=0)

    assert PlatformKey.objects.get(platform="x").keys == "encrypted"
    assert MonthlyCost.objects.get(platform="x", month=MONTH).microdollars == 1_500_000
    status = StreamStatus.objects.get(platform="bluesky")
    assert (status.cursor, status.problem) == (41, "It broke off.")
