from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0011_wider_event_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="tags",
            field=models.BinaryField(default=b""),
        ),
    ]
