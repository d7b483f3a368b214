from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from twitrank.errors import UserError
from twitrank.failures import plain_cause
from twitrank.home import taking_turns

_MIGRATION_LOCK = 0x7477_6974  # any number that all of TwitRank's processes agree on


def bring_up_to_date() -> None:
    """Create or migrate the database, if it needs it."""
    try:
        with _alone():
            executor = MigrationExecutor(connection)
            loader = executor.loader
            if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.graph.nodes):
                raise UserError("A newer TwitRank has migrated this database. Upgrade, or use another database.")
            if executor.migration_plan(loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise UserError(plain_cause(error) or f"The database cannot be used: {cause}") from error


@contextmanager
def _alone() -> Iterator[None]:
    """Web, workers and commands may all start together, on a new site or after an upgrade."""
    if connection.vendor == "sqlite":
        with taking_turns(settings.HOME):
            if not (file := Path(connection.settings_dict["NAME"])).exists():
                file.touch(mode=0o600)  # it will hold password hashes and platform keys, and the folder may be shared
            yield
    else:
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()  # which lets the next one in
