from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0013_handover"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="story",
            name="top_stories_of_an_event",
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(
                fields=["event", "hidden", "heat", "weight", "accounts"], name="top_stories_of_an_event"
            ),
        ),
    ]
