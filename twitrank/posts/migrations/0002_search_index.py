from typing import Any

from django.db import migrations

CREATE = {
    # Without content or positions: the post's row has the tokens, and phrases are checked against those.
    "sqlite": "CREATE VIRTUAL TABLE posts_search USING fts5(tokens, content='', detail=none, columnsize=0, "
    "tokenize='ascii')",
    "postgresql": "CREATE INDEX posts_search ON posts_post USING gin (array_to_tsvector(string_to_array(tokens, ' ')))",
}
DROP = {"sqlite": "DROP TABLE posts_search", "postgresql": "DROP INDEX posts_search"}


def create(apps: Any, editor: Any) -> None:
    editor.execute(CREATE[editor.connection.vendor])


def drop(apps: Any, editor: Any) -> None:
    editor.execute(DROP[editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
