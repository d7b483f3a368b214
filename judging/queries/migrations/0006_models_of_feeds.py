from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0005_feed_tables"), ("feeds", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "suggestion", "headlines", models.ManyToManyField("feeds.headline", related_name="suggestions")
                ),
                migrations.DeleteModel("headline"),
                migrations.DeleteModel("feed"),
            ]
        )
    ]
