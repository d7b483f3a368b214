import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('desk', '0002_answer_source'),
        ('posts', '0002_search_index'),
        ('queries', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='DisplacedAnswer',
            fields=[
                ('answer', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='displacement', serialize=False, to='desk.answer')),
            ],
        ),
        migrations.CreateModel(
            name='ImportedQuery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('imported_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('added', models.BooleanField(default=False)),
                ('settings', models.JSONField(default=dict)),
                ('replaced', models.JSONField(default=dict)),
                ('query', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='queries.query')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imported_queries', to='posts.import')),
            ],
        ),
        migrations.CreateModel(
            name='ImportedCandidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('added', models.BooleanField(default=False)),
                ('entry', models.TextField()),
                ('post', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='posts.post')),
                ('imported_query', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='exchange.importedquery')),
            ],
        ),
    ]
