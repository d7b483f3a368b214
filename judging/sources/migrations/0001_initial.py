import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('posts', '0001_initial'),
        ('queries', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('platform', models.CharField(max_length=30, primary_key=True, serialize=False)),
                ('server', models.URLField(blank=True)),
                ('monthly_budget', models.DecimalField(decimal_places=2, max_digits=9, null=True)),
                ('follow_experts', models.BooleanField(default=False)),
                ('works', models.BooleanField(null=True)),
                ('status', models.TextField(blank=True)),
                ('status_at', models.DateTimeField(null=True)),
                ('needs_admin', models.BooleanField(default=False)),
                ('paused_until', models.DateTimeField(null=True)),
                ('outages', models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Secret',
            fields=[
                ('platform', models.CharField(max_length=30, primary_key=True, serialize=False)),
                ('keys', models.JSONField(default=dict)),
                ('server', models.URLField(blank=True)),
                ('tokens', models.JSONField(default=dict)),
                ('tokens_for', models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name='Spending',
            fields=[
                ('month', models.DateField(primary_key=True, serialize=False)),
                ('microdollars', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='StreamState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cursor', models.BigIntegerField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('read_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Recheck',
            fields=[
                ('post', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='posts.post')),
                ('platform', models.CharField(max_length=30)),
                ('reference', models.TextField()),
                ('due_at', models.DateTimeField(null=True)),
                ('missed', models.BooleanField(default=False)),
            ],
            options={
                'indexes': [models.Index(fields=['platform', 'due_at'], name='recheck_due')],
            },
        ),
        migrations.CreateModel(
            name='Fetch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('platform', models.CharField(max_length=30)),
                ('kind', models.CharField(choices=[('once', 'Once'), ('poll', 'Poll'), ('stream', 'Stream')], max_length=10)),
                ('for_expert', models.BooleanField(default=False)),
                ('words', models.TextField(blank=True)),
                ('language', models.CharField(blank=True, max_length=8)),
                ('since', models.DateTimeField(null=True)),
                ('until', models.DateTimeField(null=True)),
                ('cursor', models.JSONField(default=dict)),
                ('wanted', models.PositiveIntegerField(null=True)),
                ('brought', models.PositiveIntegerField(default=0)),
                ('candidates', models.PositiveIntegerField(default=0)),
                ('empty_pages', models.PositiveIntegerField(default=0)),
                ('note', models.TextField(blank=True)),
                ('failed', models.BooleanField(default=False)),
                ('due_at', models.DateTimeField(null=True)),
                ('ran_at', models.DateTimeField(null=True)),
                ('account', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='fetches', to='posts.account')),
                ('query', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='fetches', to='queries.query')),
            ],
            options={
                'indexes': [models.Index(fields=['platform', 'due_at'], name='fetch_due')],
                'constraints': [models.UniqueConstraint(fields=('query', 'platform', 'kind'), name='one_fetch_a_query'), models.UniqueConstraint(fields=('account', 'kind'), name='one_fetch_an_account')],
            },
        ),
    ]
