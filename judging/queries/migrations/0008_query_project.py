import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
        ("queries", "0007_suggestions_from_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="query",
            name="project",
            field=models.ForeignKey(
                null=True,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="queries",
                to="projects.project",
            ),
        ),
        migrations.AddField(model_name="query", name="rates_importance", field=models.BooleanField(default=True)),
        migrations.AddField(
            model_name="query",
            name="test_percent",
            field=models.PositiveSmallIntegerField(
                default=0, validators=[django.core.validators.MaxValueValidator(100)]
            ),
        ),
    ]
