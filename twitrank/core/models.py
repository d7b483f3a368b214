import uuid

from django.db import models


class LastRestore(models.Model):
    """One row, which each restore replaces. See `restore_fence`."""

    in_backups = False

    token = models.UUIDField(primary_key=True, default=uuid.uuid4)
