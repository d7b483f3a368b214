from typing import Any

from django.db import migrations

# What twitrank.posts.index searches for: tokens, each Chinese character, platform, language, and blocks of time.
LEXEMES = r"""
CREATE FUNCTION posts_lexemes(id bigint, tokens text, platform text, language text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$ SELECT array_to_tsvector(
    string_to_array(tokens, ' ')
    || CASE WHEN octet_length(tokens) > length(tokens) THEN string_to_array(
        regexp_replace(tokens, '[^\u3400-\u9fff\uf900-\ufaff\u3040-\u30fa\u30fc-\u30ff]+', '', 'g'), NULL) END
    || ARRAY['§' || platform, '§' || language,
        '¶55.' || (id >> 55)::text, '¶51.' || (id >> 51)::text, '¶47.' || (id >> 47)::text, '¶43.' || (id >> 43)::text]
) $$
"""
CREATE = {
    # Without content or positions: the post's row has the tokens, and phrases are checked against those.
    "sqlite": [
        "CREATE VIRTUAL TABLE posts_search USING fts5(tokens, content='', detail=none, columnsize=0, tokenize='ascii')"
    ],
    # Every search reads the whole list of pending entries, so it is kept to a quarter of its usual size.
    "postgresql": [
        LEXEMES,
        "CREATE INDEX posts_search ON posts_post USING gin (posts_lexemes(id, tokens, platform, language)) "
        "WITH (gin_pending_list_limit = 1024)",
    ],
}
DROP = {"sqlite": "DROP TABLE posts_search", "postgresql": "DROP FUNCTION posts_lexemes CASCADE"}


def create(apps: Any, editor: Any) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Any, editor: Any) -> None:
    editor.execute(DROP[editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
