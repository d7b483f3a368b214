"""Saving trained models, choosing the live one, and loading it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ranking.learning.model_format import Saved, to_bytes
from ranking.registry.hooks import GO_LIVE_CHECKS
from ranking.registry.kinds import KINDS
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from twitrank.core.caching import Cache
from twitrank.core.errors import UserError
from twitrank.core.sql import select
from twitrank.core.translation import gettext

KEPT_AUTOMATIC = 10

Built = TypeVar("Built")
_loaded: dict[str, Cache[Any]] = {kind: Cache() for kind in KINDS}


def versions_of(kind: str) -> QuerySet[ModelVersion]:
    """Newest first, without the heavy columns."""
    return ModelVersion.objects.filter(kind=kind).defer("arrays", "parameters", "report").order_by("-pk")


def save_version(
    kind: str, method: str, *, model: Saved, finish: Callable[[ModelVersion], None] | None = None, **fields: Any
) -> ModelVersion:
    """`fields` are `parameters`, `trained_on`, `report` and `automatic`.

    `finish` runs in the transaction that saves the version, so nothing is saved unless it succeeds.
    """
    version = ModelVersion(kind=kind, method=method, arrays=to_bytes(model), **fields)
    with transaction.atomic():  # only after the packing, which editors would otherwise wait for
        version.save()
        if finish:
            finish(version)
        if version.automatic:
            _drop_old_automatic(kind)
    return version


def _drop_old_automatic(kind: str) -> None:
    old = list(versions_of(kind).filter(automatic=True).values_list("pk", flat=True)[KEPT_AUTOMATIC:])
    way_back = previous_live(kind)
    versions_of(kind).filter(pk__in=old, live=False).exclude(pk=way_back.pk if way_back else 0).delete()


def lock_live(kind: str) -> int | None:
    """The live version's key, which no other transaction can change until this one ends."""
    list(versions_of(kind).select_for_update().values_list("pk"))
    return versions_of(kind).filter(live=True).values_list("pk", flat=True).first()


@transaction.atomic
def make_live(version: ModelVersion) -> None:
    lock_live(version.kind)
    if not ModelVersion.objects.filter(pk=version.pk).exists():
        raise UserError(gettext("{version} has been deleted.", version=version))
    if check := GO_LIVE_CHECKS.get(KINDS[version.kind]):
        check(version)
    versions_of(version.kind).filter(live=True).update(live=False)
    version.live, version.went_live_at = True, timezone.now()
    version.save(update_fields=["live", "went_live_at"])
    model_went_live.send(ModelVersion, kind=version.kind, version=version)


@transaction.atomic
def withdraw_live(kind: str) -> None:
    if earlier := lock_live(kind):
        versions_of(kind).filter(pk=earlier).update(live=False)
        model_went_live.send(ModelVersion, kind=kind, version=None)


def previous_live(kind: str) -> ModelVersion | None:
    """Where a rollback leads: of the versions older than the live one, that which was live last."""
    older = versions_of(kind).filter(pk__lt=versions_of(kind).filter(live=True).values("pk")[:1])
    return older.exclude(went_live_at=None).order_by("-went_live_at", "-pk").first()


def load_live(kind: str, build: Callable[[ModelVersion], Built]) -> Built | None:
    """`build(version)` for the live version, kept until another goes live."""
    stamps = select("SELECT id, created_at FROM registry_modelversion WHERE kind = %s AND live", [kind])
    if not stamps:
        return None
    [(key, created_at)] = stamps
    return _loaded[kind].get((build, key, created_at), lambda: build(ModelVersion.objects.get(pk=key)))
