from django.db import migrations

LINK = """
    INSERT INTO queries_suggestion_headlines (suggestion_id, headline_id)
    SELECT suggestion_id, id FROM queries_headline WHERE suggestion_id IS NOT NULL
"""
UNLINK = """
    UPDATE queries_headline SET suggestion_id = (
        SELECT MIN(suggestion_id) FROM queries_suggestion_headlines WHERE headline_id = queries_headline.id)
"""
CLEAR = "DELETE FROM queries_suggestion_headlines"


class Migration(migrations.Migration):
    dependencies = [("queries", "0003_suggestion_headlines")]

    operations = [migrations.RunSQL([LINK], [UNLINK, CLEAR])]
