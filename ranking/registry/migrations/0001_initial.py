import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Retraining',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('enabled', models.BooleanField(default=True, verbose_name='Retrain by itself')),
                ('after_grades', models.PositiveIntegerField(default=100, verbose_name='After this many new grades')),
                ('last_answer', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('method', models.CharField(max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('automatic', models.BooleanField(default=False)),
                ('live', models.BooleanField(default=False)),
                ('went_live_at', models.DateTimeField(null=True)),
                ('trained_on', models.JSONField(default=dict)),
                ('report', models.JSONField(default=dict)),
                ('parameters', models.JSONField(default=dict)),
                ('arrays', models.BinaryField(default=bytes)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('live', True)), fields=('kind',), name='one_live_a_kind')],
            },
        ),
    ]
