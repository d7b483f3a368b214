from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0007_an_event_for_each_story"),
    ]

    operations = [
        migrations.AddField(
            model_name="newsstate",
            name="starter",
            field=models.CharField(db_default="", max_length=16),
        ),
    ]
