import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('serial', models.BigIntegerField(default=0)),
                ('posts', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Account',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('followers', models.BigIntegerField(null=True)),
                ('following', models.BigIntegerField(null=True)),
                ('statuses', models.BigIntegerField(null=True)),
                ('favourites', models.BigIntegerField(null=True)),
                ('platform', models.CharField(blank=True, max_length=30)),
                ('source_id', models.TextField(blank=True)),
                ('handle', models.TextField(blank=True)),
                ('handle_key', models.TextField(blank=True)),
                ('name', models.TextField(blank=True)),
                ('description', models.TextField(blank=True)),
                ('verified', models.BooleanField(null=True)),
                ('verification', models.TextField(blank=True)),
                ('location', models.TextField(blank=True)),
                ('seen_at', models.DateTimeField(null=True)),
            ],
            options={
                'indexes': [models.Index(fields=['handle_key'], name='account_by_handle'), models.Index(fields=['source_id'], name='account_by_source_id')],
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('undone_at', models.DateTimeField(null=True)),
                ('posts', models.BigIntegerField(default=0)),
                ('added', models.BigIntegerField(default=0)),
                ('updated', models.BigIntegerField(default=0)),
                ('clashes', models.BigIntegerField(default=0)),
                ('erased', models.BigIntegerField(default=0)),
                ('accounts', models.BigIntegerField(default=0)),
                ('bad_rows', models.BigIntegerField(default=0)),
                ('skipped_files', models.BigIntegerField(default=0)),
                ('queries', models.JSONField(default=list)),
                ('notes', models.JSONField(default=list)),
                ('failure', models.TextField(blank=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stored_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('newest_key', models.BigIntegerField(default=0)),
                ('added', models.BinaryField(default=bytes)),
                ('rewritten', models.BinaryField(default=bytes)),
                ('seen', models.BinaryField(default=bytes)),
                ('changes', models.JSONField(default=dict)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='posts.import')),
            ],
        ),
        migrations.CreateModel(
            name='LeftOut',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.TextField()),
                ('line', models.BigIntegerField()),
                ('cause', models.TextField()),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='left_out', to='posts.import')),
            ],
        ),
        migrations.CreateModel(
            name='Post',
            fields=[
                ('followers', models.BigIntegerField(null=True)),
                ('following', models.BigIntegerField(null=True)),
                ('statuses', models.BigIntegerField(null=True)),
                ('favourites', models.BigIntegerField(null=True)),
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('platform', models.CharField(blank=True, max_length=30)),
                ('source_id', models.TextField()),
                ('spelling', models.TextField(blank=True)),
                ('created_at', models.DateTimeField()),
                ('dated', models.BooleanField(default=True)),
                ('text', models.TextField(blank=True)),
                ('tokens', models.TextField(blank=True)),
                ('link', models.TextField(blank=True)),
                ('language', models.CharField(max_length=3)),
                ('author_location', models.TextField(blank=True)),
                ('reposts', models.BigIntegerField(null=True)),
                ('replies', models.BigIntegerField(null=True)),
                ('likes', models.BigIntegerField(null=True)),
                ('counts_at', models.DateTimeField(null=True)),
                ('repost_of', models.TextField(blank=True)),
                ('reply_to', models.TextField(blank=True)),
                ('deleted', models.BooleanField(default=False)),
                ('account', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='posts', to='posts.account')),
            ],
            options={
                'indexes': [models.Index(fields=['account', 'id'], name='timeline')],
                'constraints': [models.UniqueConstraint(fields=('source_id', 'platform'), name='one_post_an_id')],
            },
        ),
    ]
