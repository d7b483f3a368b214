from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from twitrank.core.errors import UserError
from twitrank.core.failures import plain_cause
from twitrank.core.home import folder_lock
from twitrank.core.translation import gettext

_MIGRATION_LOCK = 0x7477_6974  # any number that all of TwitRank's processes agree on


def bring_up_to_date() -> None:
    """Create or migrate the database, if it needs it. Web, workers and commands may all start together."""
    try:
        if connection.vendor == "sqlite":
            _prepare_sqlite()
        elif is_behind():
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            with closing(connection):  # which lets the next one in
                _migrate()
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise UserError(plain_cause(error) or gettext("The database cannot be used: {cause}", cause=cause)) from error


def _prepare_sqlite() -> None:
    with folder_lock(settings.HOME):  # even the first connection writes, and does not wait for another
        if not (file := Path(connection.settings_dict["NAME"])).exists():
            file.touch(mode=0o600)  # it will hold password hashes, and the folder may be shared
        if is_behind():
            _migrate()


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.graph.nodes):
        raise UserError(gettext("A newer TwitRank has migrated this database. Upgrade, or use another database."))
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def _migrate() -> None:
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
