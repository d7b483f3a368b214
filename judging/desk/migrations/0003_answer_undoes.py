from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("desk", "0002_answer_source")]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="undoes",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
    ]
