from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0002_query_purging")]

    operations = [
        migrations.AlterField(
            "headline",
            "suggestion",
            models.ForeignKey("queries.suggestion", models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "suggestion", "headlines", models.ManyToManyField("queries.headline", related_name="suggestions")
        ),
        migrations.RenameField("query", "gathered_batch", "searched_batch"),
    ]
