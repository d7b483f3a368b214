from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("news", "0009_decisions_on_events")]

    operations = [
        migrations.RemoveField("event", "grouped"),
        migrations.AddField("report", "places", models.BinaryField(null=True)),
    ]
