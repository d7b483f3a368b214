import django.db.models.deletion
import judging.desk.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('queries', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Editor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150)),
                ('model_labelled', models.BooleanField(default=False)),
                ('pseudonym', models.CharField(default=judging.desk.models.new_pseudonym, max_length=20)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('name', 'model_labelled'), name='editor_once')],
            },
        ),
        migrations.CreateModel(
            name='Claim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('page', models.CharField(max_length=64)),
                ('expires_at', models.DateTimeField()),
                ('candidate', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='claims', to='queries.candidate')),
                ('editor', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='claims', to='desk.editor')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('candidate', 'editor'), name='claim_once')],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('grade', 'Graded'), ('cant_tell', 'Can’t tell'), ('skip', 'Skipped'), ('clear', 'No answer')], default='grade', max_length=10)),
                ('grade', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('note', models.TextField(blank=True)),
                ('decides', models.BooleanField(default=False)),
                ('stands', models.BooleanField(default=True)),
                ('at', models.DateTimeField(blank=True, null=True)),
                ('seconds', models.FloatField(blank=True, null=True)),
                ('token', models.CharField(blank=True, max_length=64, null=True)),
                ('candidate', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='queries.candidate')),
                ('editor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='answers', to='desk.editor')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('decides', True)), fields=['candidate'], name='decisions')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('stands', True)), fields=('candidate', 'editor', 'decides'), name='one_answer_stands'), models.UniqueConstraint(condition=models.Q(('token__isnull', False)), fields=('token',), name='answer_once'), models.CheckConstraint(condition=models.Q(models.Q(('grade__isnull', False), ('grade__lte', 3), ('kind', 'grade')), models.Q(models.Q(('kind', 'grade'), _negated=True), ('grade__isnull', True)), _connector='OR'), name='grade_on_the_scale')],
            },
        ),
    ]
