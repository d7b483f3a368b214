import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            name="LastRestore",
            fields=[("token", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False))],
        )
    ]
