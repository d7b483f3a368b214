import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('posts', '0002_search_index'),
        ('queries', '0005_feed_tables'),
    ]

    operations = [
        # The queries app made these two tables.
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel(
                name='Feed',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('url', models.URLField(max_length=600, unique=True)),
                    ('name', models.CharField(blank=True, max_length=100)),
                    ('paused', models.BooleanField(default=False)),
                    ('etag', models.TextField(blank=True)),
                    ('last_modified', models.TextField(blank=True)),
                    ('checked_at', models.DateTimeField(null=True)),
                    ('newest_item_at', models.DateTimeField(null=True)),
                    ('headline_count', models.PositiveIntegerField(default=0)),
                    ('error', models.TextField(blank=True)),
                    ('failures', models.PositiveIntegerField(default=0)),
                ],
            ),
            migrations.CreateModel(
                name='Headline',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('key', models.BigIntegerField(unique=True)),
                    ('text', models.TextField()),
                    ('summary', models.TextField(blank=True)),
                    ('link', models.TextField(blank=True)),
                    ('outlet', models.CharField(blank=True, max_length=100)),
                    ('site', models.CharField(blank=True, max_length=200)),
                    ('language', models.CharField(max_length=3)),
                    ('published_at', models.DateTimeField(default=django.utils.timezone.now)),
                    ('names', models.JSONField(default=list)),
                    ('places', models.JSONField(default=list)),
                    ('file', models.CharField(blank=True, max_length=200)),
                    ('awaits_grouping', models.BooleanField(default=False)),
                    ('feed', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='headlines', to='feeds.feed')),
                ],
                options={
                    'indexes': [models.Index(fields=['file', 'language'], name='headline_corpus'), models.Index(fields=['published_at'], name='headline_by_time'), models.Index(condition=models.Q(('awaits_grouping', True)), fields=['published_at'], name='headline_waiting')],
                },
            ),
        ]),
        migrations.CreateModel(
            name='ImportedHeadline',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('added', models.BooleanField(default=False)),
                ('headline', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='feeds.headline')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imported_headlines', to='posts.import')),
            ],
        ),
    ]
