import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0009_reindex"),
        ("queries", "0006_models_of_feeds"),
    ]

    operations = [
        migrations.AddField(
            model_name="suggestion",
            name="event",
            field=models.BigIntegerField(null=True, unique=True),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="post",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="posts.post"
            ),
        ),
    ]
