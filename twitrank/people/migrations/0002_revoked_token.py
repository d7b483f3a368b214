from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("people", "0001_initial")]
    operations = [
        migrations.CreateModel(
            name="RevokedToken",
            fields=[("digest", models.CharField(max_length=64, primary_key=True, serialize=False))],
        )
    ]
