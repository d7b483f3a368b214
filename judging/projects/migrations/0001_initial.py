
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80)),
                ('asks', models.CharField(choices=[('relevance', 'How relevant a post is to an event'), ('news', 'Whether a post is news, and how important')], default='relevance', max_length=10)),
                ('trains_ranker', models.BooleanField(default=False)),
                ('open_to_all', models.BooleanField(default=False)),
                ('guidelines', models.TextField(blank=True)),
                ('wording', models.JSONField(blank=True, default=list)),
                ('hides_authors', models.BooleanField(default=False)),
                ('opinions', models.PositiveSmallIntegerField(default=1)),
                ('second_opinion_percent', models.PositiveSmallIntegerField(default=0)),
                ('order', models.CharField(choices=[('smart', 'Most worth grading first'), ('newest', 'Newest first'), ('random', 'Random, from a seed')], default='smart', max_length=10)),
                ('known_percent', models.PositiveSmallIntegerField(default=10)),
                ('practice_posts', models.PositiveSmallIntegerField(default=5)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('archived_at', models.DateTimeField(blank=True, null=True)),
                ('members', models.ManyToManyField(blank=True, related_name='projects', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(django.db.models.functions.text.Lower('name'), name='one_project_a_name', violation_error_message='There is a project with this name already.'), models.CheckConstraint(condition=models.Q(('asks', 'relevance'), ('trains_ranker', False), _connector='OR'), name='only_relevance_trains')],
            },
        ),
    ]
