"""Gives each stored job its task's name in place of a function's dotted path. Arguments hold no such paths."""

from typing import Any

from django.db import migrations

NAMES = {
    "judging.desk.exchange.importing.import_upload": "desk.import_judgments",
    "judging.desk.managing.apply_rules": "desk.apply_rules",
    "judging.desk.managing.purge": "desk.purge_query",
    "judging.queries.feeds.polling.poll": "queries.poll_feed",
    "judging.queries.gathering.gather_each": "queries.gather",
    "judging.queries.gathering.top_up": "queries.top_up",
    "judging.queries.suggesting.job.suggest": "queries.suggest",
    "judging.sources.accounts.collect_accounts": "sources.collect_accounts",
    "judging.sources.polling.work": "sources.fetch",
    "judging.sources.rechecking.recheck_everything": "sources.recheck",
    "ranking.front.golive.steps.go_live": "setup.go_live",
    "ranking.front.imports.routing.import_upload": "imports.import_upload",
    "ranking.front.imports.routing.undo": "imports.undo",
    "ranking.news.pipeline.run.score_new_posts": "news.score_posts",
    "ranking.news.training.train": "news.train",
    "ranking.news.training.updates.update_experts": "news.update_experts",
    "ranking.registry.retraining.retrain_if_due": "relevance.retrain",
    "ranking.relevance.ordering.reorder": "relevance.reorder_query",
    "ranking.relevance.ordering.reorder_all": "relevance.reorder_all",
    "ranking.relevance.training.train": "relevance.train",
    "ranking.relevance.vector_job.compute_missing": "relevance.compute_vectors",
    "twitrank.posts.expiry.expire": "posts.expire",
}


def to_names(apps: Any, schema_editor: Any) -> None:
    for path, name in NAMES.items():
        apps.get_model("jobs", "Job").objects.filter(task=path).update(task=name)


def to_paths(apps: Any, schema_editor: Any) -> None:
    for path, name in NAMES.items():
        apps.get_model("jobs", "Job").objects.filter(task=name).update(task=path)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_task")]

    operations = [migrations.RunPython(to_names, to_paths)]
