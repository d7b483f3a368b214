from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0009_reindex"),
    ]

    operations = [
        migrations.CreateModel(
            name="WordsCounted",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("batch", models.BigIntegerField(default=0)),
                ("serial", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                ("text", models.TextField(primary_key=True, serialize=False)),
                ("start", models.TextField()),
                ("uses", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["start"], name="word_by_start")],
            },
        ),
    ]
