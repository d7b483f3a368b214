from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0013_attachments"),
    ]

    operations = [
        migrations.CreateModel(
            name="CachedPicture",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("fetched_at", models.DateTimeField()),
                ("retry_at", models.DateTimeField(null=True)),
                ("size", models.IntegerField()),
                ("small", models.BinaryField()),
                ("large", models.BinaryField()),
            ],
            options={
                "indexes": [models.Index(fields=["fetched_at", "size"], name="pictures_by_age")],
            },
        ),
    ]
