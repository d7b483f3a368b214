from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sources", "0003_encrypt_secrets")]
    operations = [
        migrations.RenameModel("Secret", "PlatformKey"),
        migrations.AlterModelOptions("platformkey", {}),
        migrations.CreateModel(
            "MonthlyCost",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("platform", models.CharField(max_length=30)),
                ("month", models.DateField()),
                ("microdollars", models.BigIntegerField(default=0)),
            ],
            {"constraints": [models.UniqueConstraint(fields=("platform", "month"), name="one_cost_a_month")]},
        ),
        migrations.CreateModel(
            "StreamStatus",
            [
                ("platform", models.CharField(max_length=30, primary_key=True, serialize=False)),
                ("cursor", models.BigIntegerField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("read_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
