import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('posts', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
            name='Query',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(blank=True, max_length=100, unique=True)),
                ('words', models.CharField(max_length=500)),
                ('headline', models.TextField(blank=True)),
                ('description', models.TextField(blank=True)),
                ('place', models.CharField(blank=True, max_length=200)),
                ('event_time', models.DateTimeField(blank=True, null=True)),
                ('query_time', models.DateTimeField(blank=True, null=True)),
                ('window_days', models.PositiveSmallIntegerField(default=14, validators=[django.core.validators.MinValueValidator(1)])),
                ('language', models.CharField(blank=True, max_length=8)),
                ('candidate_limit', models.PositiveIntegerField(default=300)),
                ('gathered_batch', models.BigIntegerField(default=0)),
                ('fixed', models.BooleanField(default=False)),
                ('criteria', models.TextField(blank=True)),
                ('opinions', models.PositiveSmallIntegerField(default=1, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(9)])),
                ('second_opinion_percent', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(100)])),
                ('order', models.CharField(choices=[('smart', 'Most worth grading first'), ('newest', 'Newest first'), ('random', 'Random, from a seed')], default='smart', max_length=10)),
                ('seed', models.PositiveIntegerField(default=1)),
                ('probably_exhausted', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('closed_at', models.DateTimeField(blank=True, null=True)),
                ('deleted_at', models.DateTimeField(blank=True, null=True)),
                ('assigned', models.ManyToManyField(blank=True, related_name='assigned_queries', to=settings.AUTH_USER_MODEL)),
                ('created_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'queries',
            },
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('open', 'Open'), ('accepted', 'Accepted'), ('dismissed', 'Dismissed')], default='open', max_length=10)),
                ('words', models.CharField(blank=True, max_length=500)),
                ('place', models.CharField(blank=True, max_length=200)),
                ('event_time', models.DateTimeField(blank=True, null=True)),
                ('edited', models.BooleanField(default=False)),
                ('headline', models.TextField(blank=True)),
                ('outlets', models.PositiveIntegerField(default=1)),
                ('size', models.PositiveIntegerField(default=1)),
                ('latest_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('grown_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('query', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='queries.query')),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(blank=True, max_length=100)),
                ('added_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('priority', models.FloatField(default=0)),
                ('followers', models.BigIntegerField(blank=True, null=True)),
                ('following', models.BigIntegerField(blank=True, null=True)),
                ('statuses', models.BigIntegerField(blank=True, null=True)),
                ('favourites', models.BigIntegerField(blank=True, null=True)),
                ('reposts', models.BigIntegerField(blank=True, null=True)),
                ('replies', models.BigIntegerField(blank=True, null=True)),
                ('likes', models.BigIntegerField(blank=True, null=True)),
                ('copy_key', models.BigIntegerField(default=0)),
                ('leads', models.BooleanField(default=True)),
                ('copies', models.PositiveIntegerField(default=0)),
                ('erased', models.BooleanField(default=False)),
                ('needed', models.PositiveSmallIntegerField(default=1)),
                ('grade', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('review', models.PositiveSmallIntegerField(choices=[(0, 'None'), (1, 'Disagreement'), (2, 'Nobody Could Tell')], default=0)),
                ('post', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='posts.post')),
                ('query', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='queries.query')),
            ],
            options={
                'indexes': [models.Index(fields=['query', 'copy_key'], name='candidate_copies'), models.Index(condition=models.Q(('needed__gt', 0)), fields=['query', '-priority', '-post'], name='candidate_queue'), models.Index(fields=['query', 'leads', 'erased', 'grade', 'needed'], name='candidate_progress'), models.Index(condition=models.Q(('review__gt', 0)), fields=['review', 'query'], name='candidate_review')],
                'constraints': [models.UniqueConstraint(fields=('query', 'post'), name='candidate_once')],
            },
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
                ('feed', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='headlines', to='queries.feed')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='headlines', to='queries.suggestion')),
            ],
            options={
                'indexes': [models.Index(fields=['file', 'language'], name='headline_corpus'), models.Index(fields=['published_at'], name='headline_by_time'), models.Index(condition=models.Q(('awaits_grouping', True)), fields=['published_at'], name='headline_waiting')],
            },
        ),
    ]
