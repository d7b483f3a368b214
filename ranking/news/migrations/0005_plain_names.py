import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("news", "0004_remove_story_settled")]

    operations = [
        migrations.RenameModel("NewsMark", "NewsLabel"),
        migrations.RenameField("newslabel", "marked_at", "labelled_at"),
        migrations.AlterField(
            "newslabel",
            "post",
            models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="news_label",
                serialize=False,
                to="posts.post",
            ),
        ),
        migrations.RemoveConstraint("expert", "one_expert_a_place"),
        migrations.RenameField("expert", "place", "member_index"),
        migrations.RenameField("expert", "lesson", "increment"),
        migrations.AddConstraint(
            "expert",
            models.UniqueConstraint(fields=("version", "language", "member_index"), name="one_expert_a_member_index"),
        ),
    ]
