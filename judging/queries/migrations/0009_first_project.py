from typing import Any

from django.db import migrations


def gather_queries(apps: Any, schema_editor: Any) -> None:
    """A site's queries become one project, which works as the site did."""
    queries = apps.get_model("queries", "Query")._base_manager.filter(project=None)
    if queries.exists():
        projects = apps.get_model("projects", "Project").objects
        first = projects.order_by("pk").first() or projects.create(name="Main", trains_ranker=True, open_to_all=True)
        queries.update(project=first)


class Migration(migrations.Migration):
    dependencies = [("queries", "0008_query_project")]

    operations = [migrations.RunPython(gather_queries, migrations.RunPython.noop)]
