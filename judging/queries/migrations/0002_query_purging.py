from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("queries", "0001_initial")]

    operations = [
        migrations.AddField(model_name="query", name="purging", field=models.BooleanField(default=False)),
    ]
