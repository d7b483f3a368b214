import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("desk", "0001_initial"),
        ("posts", "0002_search_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="source",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="answers",
                to="posts.import",
            ),
        ),
    ]
