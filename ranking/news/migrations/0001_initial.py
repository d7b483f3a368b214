import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('posts', '0001_initial'),
        ('registry', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='DoubtfulPost',
            fields=[
                ('post', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='posts.post')),
                ('probability', models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name='ExpertChoice',
            fields=[
                ('account', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='expert_choice', serialize=False, to='posts.account')),
                ('pinned', models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name='ExpertSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('keywords', models.CharField(default='news, daily, times, headlines, 新闻, 日报, 时报, 晨报, 晚报, 周报', help_text='A candidate has one of these in its name, description or verification. Separate them with commas.', max_length=500)),
                ('fewest_followers', models.PositiveIntegerField(default=1000, help_text='θ. A candidate must also be verified.')),
                ('fewest_posts', models.PositiveIntegerField(default=50, help_text='Stored posts, in one language.', validators=[django.core.validators.MinValueValidator(5), django.core.validators.MaxValueValidator(2000)])),
                ('alpha', models.FloatField(default=0.6, help_text='α, from 0 to 1. The rest of the PA score is activity.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='weight of professionalism')),
                ('window', models.PositiveIntegerField(default=20, help_text='Over how many ranks, in finding the cut.', validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(200)], verbose_name='moving average')),
                ('k', models.PositiveIntegerField(blank=True, help_text='k. Leave it empty to cut at the sharpest drop in PA.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='experts a language')),
                ('beta', models.FloatField(default=4, help_text='β. Spread is replies + β × reposts.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1000)], verbose_name='worth of a repost')),
                ('importance_from', models.CharField(choices=[('spread', 'Spread: replies and reposts'), ('ratings', "Editors' ratings")], default='spread', max_length=10, verbose_name='learn importance from')),
                ('changed_at', models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='NewsState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.BigIntegerField(default=0)),
                ('version', models.BigIntegerField(null=True)),
                ('last_batch', models.BigIntegerField(default=0)),
                ('rescore_below', models.BigIntegerField(default=0)),
                ('unscored', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='PendingPost',
            fields=[
                ('post', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='+', serialize=False, to='posts.post')),
                ('stamp', models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='UnscoredPost',
            fields=[
                ('post', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='posts.post')),
                ('language', models.CharField(max_length=3)),
            ],
        ),
        migrations.CreateModel(
            name='NewsMark',
            fields=[
                ('post', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='news_mark', serialize=False, to='posts.post')),
                ('is_news', models.BooleanField()),
                ('marked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('editor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Story',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('account_key', models.BigIntegerField(null=True)),
                ('sources', models.JSONField(default=list)),
                ('language', models.CharField(max_length=3)),
                ('platforms', models.TextField()),
                ('posts', models.IntegerField()),
                ('accounts', models.IntegerField()),
                ('importance', models.FloatField()),
                ('weight', models.FloatField()),
                ('heat', models.FloatField()),
                ('first_at', models.DateTimeField()),
                ('last_at', models.DateTimeField()),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('pinned_at', models.DateTimeField(null=True)),
                ('hidden', models.BooleanField(default=False)),
                ('standing', models.CharField(blank=True, choices=[('confirmed', 'Confirmed'), ('disputed', 'Disputed'), ('false', 'False')], max_length=10)),
                ('settled', models.BooleanField(default=False)),
                ('lead', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='posts.post')),
            ],
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('post', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='report', serialize=False, to='posts.post')),
                ('parts', models.JSONField(default=list)),
                ('posted_at', models.DateTimeField()),
                ('account_key', models.BigIntegerField(null=True)),
                ('origin', models.TextField(blank=True)),
                ('is_repost', models.BooleanField()),
                ('platform', models.CharField(blank=True, max_length=30)),
                ('language', models.CharField(max_length=3)),
                ('importance', models.FloatField()),
                ('clarity', models.FloatField()),
                ('terms', models.BinaryField()),
                ('opening', models.TextField(blank=True)),
                ('wording', models.BigIntegerField()),
                ('contradicts', models.BigIntegerField(null=True)),
                ('story', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='reports', to='news.story')),
            ],
        ),
        migrations.CreateModel(
            name='MergedStory',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('into', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='news.story')),
            ],
        ),
        migrations.CreateModel(
            name='Expert',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(max_length=3)),
                ('place', models.PositiveIntegerField()),
                ('newest_key', models.BigIntegerField()),
                ('later_posts', models.PositiveIntegerField(default=0)),
                ('lesson', models.BinaryField(default=bytes)),
                ('updated_at', models.DateTimeField(null=True)),
                ('account', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='posts.account')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='experts', to='registry.modelversion')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('version', 'language', 'place'), name='one_expert_a_place')],
            },
        ),
        migrations.CreateModel(
            name='ImportanceRating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('value', models.PositiveSmallIntegerField(choices=[(1, 'Trivial'), (2, 'Minor'), (3, 'Ordinary'), (4, 'Major'), (5, 'Top news')])),
                ('rated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('editor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('post', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='importance_ratings', to='posts.post')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('post', 'editor'), name='one_rating_an_editor')],
            },
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(fields=['heat'], name='story_by_heat'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(fields=['first_at'], name='story_by_start'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(fields=['account_key', 'first_at'], name='story_by_account'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(fields=['last_at', 'weight', 'hidden', 'language', 'platforms', 'account_key'], name='story_by_span'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(fields=['weight', 'last_at', 'hidden', 'language', 'platforms', 'account_key'], name='story_by_weight'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(condition=models.Q(('settled', True)), fields=['id'], name='settled_stories'),
        ),
        migrations.AddIndex(
            model_name='story',
            index=models.Index(condition=models.Q(('pinned_at__isnull', False)), fields=['pinned_at'], name='pinned_stories'),
        ),
        migrations.AddIndex(
            model_name='report',
            index=models.Index(fields=['story', 'post'], name='reports_of_a_story'),
        ),
        migrations.AddIndex(
            model_name='report',
            index=models.Index(condition=models.Q(('wording', models.F('post'))), fields=['story', 'post'], name='wordings_of_a_story'),
        ),
        migrations.AddIndex(
            model_name='report',
            index=models.Index(condition=models.Q(('contradicts__isnull', False)), fields=['contradicts'], name='contradictions'),
        ),
    ]
