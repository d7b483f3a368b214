from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]
    operations = [
        migrations.AlterModelOptions("secret", {"verbose_name": "platform key"}),
        migrations.AlterField("secret", "keys", models.TextField(blank=True)),
        migrations.AlterField("secret", "tokens", models.TextField(blank=True)),
    ]
