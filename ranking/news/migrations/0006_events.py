import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0005_plain_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("account_key", models.BigIntegerField(null=True)),
                ("language", models.CharField(max_length=3)),
                ("platforms", models.TextField()),
                ("story_count", models.IntegerField()),
                ("posts", models.IntegerField()),
                ("accounts", models.IntegerField()),
                ("weight", models.FloatField()),
                ("heat", models.FloatField()),
                ("reason", models.CharField(blank=True, max_length=12)),
                ("first_at", models.DateTimeField()),
                ("developed_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("grouped", models.BooleanField(default=True)),
                ("pinned_at", models.DateTimeField(null=True)),
                ("hidden", models.BooleanField(default=False)),
                (
                    "fact_check",
                    models.CharField(
                        blank=True,
                        choices=[("confirmed", "Confirmed"), ("disputed", "Disputed"), ("false", "False")],
                        max_length=10,
                    ),
                ),
                ("title", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="MergedEvent",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="story",
            name="story_by_start",
        ),
        migrations.AddField(
            model_name="report",
            name="figures",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="report",
            name="reason",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="report",
            name="urgency",
            field=models.FloatField(default=0.3),
        ),
        migrations.AddField(
            model_name="story",
            name="reason",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="story",
            name="title",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="story",
            name="urgency",
            field=models.FloatField(default=0.3),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("figures__isnull", False)), fields=["story", "post"], name="figures_of_a_story"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["heat"], name="event_by_heat"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["developed_at"], name="event_by_development"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["last_at"], name="event_by_end"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["weight"], name="event_by_weight"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("pinned_at__isnull", False)), fields=["pinned_at"], name="pinned_events"
            ),
        ),
        migrations.AddField(
            model_name="story",
            name="event",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                default=0,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="stories",
                to="news.event",
            ),
            preserve_default=False,
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(
                fields=["first_at", "event", "weight", "hidden", "language", "platforms"], name="story_by_start"
            ),
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(fields=["event", "hidden", "first_at", "last_at", "posts"], name="stories_of_an_event"),
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(fields=["event", "hidden", "heat"], name="top_stories_of_an_event"),
        ),
        migrations.AddField(
            model_name="mergedevent",
            name="into",
            field=models.ForeignKey(
                db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name="+", to="news.event"
            ),
        ),
    ]
