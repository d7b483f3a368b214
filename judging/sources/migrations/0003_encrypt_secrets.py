import base64
from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

COLUMNS = ("keys", "tokens")
REWRITE = {
    "sqlite": ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"],
    "postgresql": ["VACUUM FULL sources_secret"],
}


def cipher() -> Any:
    from cryptography.fernet import Fernet  # every process loads the migrations

    return Fernet(base64.urlsafe_b64encode(salted_hmac("twitrank stored secrets", "", algorithm="sha256").digest()))


def encrypt(apps: Any, editor: Any) -> None:
    for secret in apps.get_model("sources", "Secret").objects.all():
        for column in COLUMNS:
            clear = getattr(secret, column)
            if clear.startswith("{"):  # or else a run that was cut short has done it
                setattr(secret, column, "" if clear == "{}" else cipher().encrypt(clear.encode()).decode())
        secret.save()


def decrypt(apps: Any, editor: Any) -> None:
    for secret in apps.get_model("sources", "Secret").objects.all():
        for column in COLUMNS:
            stored = getattr(secret, column)
            setattr(secret, column, cipher().decrypt(stored).decode() if stored else "{}")
        secret.save()


def wipe_old_copies(apps: Any, editor: Any) -> None:
    """Free pages and logs keep the bytes of old rows, those of replaced and forgotten keys too."""
    had_keys = any(apps.get_model("sources", name).objects.exists() for name in ("Secret", "Connection"))
    if had_keys and not editor.connection.in_atomic_block:  # a restore is a transaction, and loads no keys
        for statement in REWRITE[editor.connection.vendor]:
            editor.execute(statement)


class Migration(migrations.Migration):
    atomic = False  # for VACUUM
    dependencies = [("sources", "0002_secrets_as_text")]
    operations = [
        migrations.RunPython(encrypt, decrypt, atomic=True),
        migrations.RunPython(wipe_old_copies, migrations.RunPython.noop),
    ]
