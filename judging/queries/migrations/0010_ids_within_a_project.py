import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0009_first_project")]

    operations = [
        migrations.AlterField(
            model_name="query",
            name="project",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="queries",
                to="projects.project",
            ),
        ),
        migrations.AlterField(model_name="query", name="code", field=models.CharField(blank=True, max_length=100)),
        migrations.AddConstraint(
            model_name="query",
            constraint=models.UniqueConstraint(fields=("project", "code"), name="one_query_an_id"),
        ),
    ]
