import django.db.models.deletion
from django.db import migrations, models
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual


class Migration(migrations.Migration):
    dependencies = [
        ("posts", "0002_search_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="AccountVersion",
            fields=[
                ("followers", models.BigIntegerField(null=True)),
                ("following", models.BigIntegerField(null=True)),
                ("statuses", models.BigIntegerField(null=True)),
                ("favourites", models.BigIntegerField(null=True)),
                ("platform", models.CharField(blank=True, max_length=30)),
                ("source_id", models.TextField(blank=True)),
                ("handle", models.TextField(blank=True)),
                ("handle_key", models.TextField(blank=True)),
                ("name", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("verified", models.BooleanField(null=True)),
                ("verification", models.TextField(blank=True)),
                ("location", models.TextField(blank=True)),
                ("seen_at", models.DateTimeField(null=True)),
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="PostVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("followers", models.BigIntegerField(null=True)),
                ("following", models.BigIntegerField(null=True)),
                ("statuses", models.BigIntegerField(null=True)),
                ("favourites", models.BigIntegerField(null=True)),
                ("platform", models.CharField(blank=True, max_length=30)),
                ("source_id", models.TextField()),
                ("spelling", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                ("dated", models.BooleanField(default=True)),
                ("text", models.TextField(blank=True)),
                ("link", models.TextField(blank=True)),
                ("language", models.CharField(max_length=3)),
                ("account_version", models.BigIntegerField(null=True)),
                ("author_location", models.TextField(blank=True)),
                ("reposts", models.BigIntegerField(null=True)),
                ("replies", models.BigIntegerField(null=True)),
                ("likes", models.BigIntegerField(null=True)),
                ("counts_at", models.DateTimeField(null=True)),
                ("repost_of", models.TextField(blank=True)),
                ("reply_to", models.TextField(blank=True)),
                ("deleted", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("opening", models.BigIntegerField(null=True)),
                ("quote", models.BigIntegerField(null=True)),
                ("turn", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="account",
            name="first_version",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="account",
            name="origin",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="posts.import",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="conflicts",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="import",
            name="conflicts_with",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="import",
            name="incomplete",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="undo_started_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="account_version",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="origin",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="posts.import",
            ),
        ),
        migrations.AddField(
            model_name="tally",
            name="account_versions",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(LessThanOrEqual(Length("repost_of"), 500), repost_of__gt=""),
                fields=["repost_of"],
                name="reposts",
            ),
        ),
        migrations.AddField(
            model_name="accountversion",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="posts.account"
            ),
        ),
        migrations.AddField(
            model_name="accountversion",
            name="origin",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="posts.import",
            ),
        ),
        migrations.AddField(
            model_name="postversion",
            name="account",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="posts.account"
            ),
        ),
        migrations.AddField(
            model_name="postversion",
            name="origin",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="posts.import",
            ),
        ),
        migrations.AddField(
            model_name="postversion",
            name="post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="posts.post"
            ),
        ),
        migrations.AddIndex(
            model_name="tombstone",
            index=models.Index(
                condition=models.Q(("quote__isnull", False)), fields=["quote"], name="tombstone_by_quote"
            ),
        ),
        migrations.AddIndex(
            model_name="tombstone",
            index=models.Index(condition=models.Q(("turn__isnull", False)), fields=["turn"], name="tombstone_by_turn"),
        ),
        migrations.AddIndex(
            model_name="accountversion",
            index=models.Index(fields=["handle_key"], name="account_version_by_handle"),
        ),
    ]
