from django.db import migrations, models
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

COLUMNS = (
    "pictures",
    "card_title",
    "card_description",
    "card_picture",
    "quote_of",
    "quoted_author",
    "quoted_text",
    "quoted_pictures",
)


class Migration(migrations.Migration):
    dependencies = [("posts", "0012_import_understood")]

    operations = [
        # In plain SQL, since Django would copy the whole of SQLite's table for each column.
        *(
            migrations.RunSQL(
                f"ALTER TABLE posts_{model} ADD COLUMN {column} text NOT NULL DEFAULT ''",
                f"ALTER TABLE posts_{model} DROP COLUMN {column}",
                state_operations=[migrations.AddField(model, column, models.TextField(blank=True))],
            )
            for model in ("post", "postversion")
            for column in COLUMNS
        ),
        migrations.AddIndex(
            "post",
            models.Index(
                fields=["quote_of"],
                condition=models.Q(LessThanOrEqual(Length("quote_of"), 500), quote_of__gt=""),
                name="quotes",
            ),
        ),
    ]
