import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("news", "0008_starter_fingerprint"),
    ]

    operations = [
        migrations.CreateModel(
            name="EditedEvent",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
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
                ("checked_by", models.BigIntegerField(default=0)),
                ("title", models.TextField(blank=True)),
                ("in_force", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RenameField(
            model_name="decision",
            old_name="other_story",
            new_name="other",
        ),
        migrations.RenameField(
            model_name="decision",
            old_name="story",
            new_name="target",
        ),
        migrations.AddField(
            model_name="decision",
            name="left_event",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="scope",
            field=models.CharField(choices=[("story", "Story"), ("event", "Event")], default="story", max_length=5),
        ),
        migrations.AddField(
            model_name="decision",
            name="title",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="editedstory",
            name="checked_by",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="editedstory",
            name="confirmed_with_event",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="editedstory",
            name="title",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="action",
            field=models.CharField(
                choices=[
                    ("pin", "Pinned"),
                    ("unpin", "Unpinned"),
                    ("hide", "Hidden"),
                    ("show", "Shown again"),
                    ("confirmed", "Marked as confirmed"),
                    ("disputed", "Marked as disputed"),
                    ("false", "Marked as false"),
                    ("unmark", "Mark removed"),
                    ("retitle", "Retitled"),
                    ("merge", "Merged"),
                    ("split", "Split"),
                    ("group", "Kept together"),
                    ("news", "News"),
                    ("not-news", "Not news"),
                    ("rate", "Rated"),
                    ("undo", "Undone"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="editedstory",
            name="event",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="stories", to="news.editedevent"
            ),
        ),
    ]
