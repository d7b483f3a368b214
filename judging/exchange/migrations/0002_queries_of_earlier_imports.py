from typing import Any

from django.db import migrations


def record_added_queries(apps: Any, schema_editor: Any) -> None:
    imports, queries = apps.get_model("posts", "Import"), apps.get_model("queries", "Query")
    imported_query = apps.get_model("exchange", "ImportedQuery")
    codes = dict(queries.objects.values_list("pk", "code"))
    imported_query.objects.bulk_create(
        imported_query(
            source=source, query_id=key, imported_at=source.created_at, added=True, settings={"code": codes[key]}
        )
        for source in imports.objects.filter(undone_at=None).order_by("pk")
        for key in source.queries
        if key in codes
    )


class Migration(migrations.Migration):
    dependencies = [("exchange", "0001_initial")]

    run_before = [("posts", "0008_remove_import_queries")]

    operations = [migrations.RunPython(record_added_queries, migrations.RunPython.noop)]
