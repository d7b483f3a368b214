from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0010_report_places"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="event",
            name="event_by_end",
        ),
        migrations.RemoveIndex(
            model_name="event",
            name="event_by_weight",
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=["last_at", "weight", "first_at", "hidden", "language", "platforms", "account_key"],
                name="event_by_end",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=["weight", "last_at", "hidden", "language", "platforms", "account_key"], name="event_by_weight"
            ),
        ),
    ]
