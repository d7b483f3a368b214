"""Saving trained models, choosing the live one, and loading it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ranking.learning.model_format import Saved, to_bytes
from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live
from twitrank.errors import UserError

KEPT_AUTOMATIC = 10

Built = TypeVar("Built")
_loaded: dict[tuple[str, Callable], tuple[Any, Any]] = {}


def versions_of(kind: str) -> QuerySet[ModelVersion]:
    """Newest first, without the heavy columns."""
    return ModelVersion.objects.filter(kind=kind).defer("arrays", "parameters", "report").order_by("-pk")


def save_version(kind: str, method: str, *, model: Saved, **fields: Any) -> ModelVersion:
    """`fields` are `parameters`, `trained_on`, `report` and `automatic`."""
    version = ModelVersion.objects.create(kind=kind, method=method, arrays=to_bytes(model), **fields)
    if version.automatic:
        _drop_old_automatic(kind)
    return version


def _drop_old_automatic(kind: str) -> None:
    old = list(versions_of(kind).filter(automatic=True).values_list("pk", flat=True)[KEPT_AUTOMATIC:])
    way_back = previous_live(kind)
    versions_of(kind).filter(pk__in=old, live=False).exclude(pk=way_back.pk if way_back else 0).delete()


@transaction.atomic
def make_live(version: ModelVersion) -> None:
    # Locking every version of the kind makes two calls at once take turns.
    if version.pk not in list(versions_of(version.kind).select_for_update().values_list("pk", flat=True)):
        raise UserError(f"{version} has been deleted.")
    withdraw_live(version.kind)
    version.live, version.went_live_at = True, timezone.now()
    version.save(update_fields=["live", "went_live_at"])
    transaction.on_commit(lambda: model_went_live.send(ModelVersion, version=version))


def withdraw_live(kind: str) -> None:
    ModelVersion.objects.filter(kind=kind, live=True).update(live=False)


def previous_live(kind: str) -> ModelVersion | None:
    """Where a rollback leads: of the versions older than the live one, that which was live last."""
    older = versions_of(kind).filter(pk__lt=versions_of(kind).filter(live=True).values("pk")[:1])
    return older.exclude(went_live_at=None).order_by("-went_live_at", "-pk").first()


def load_live(kind: str, build: Callable[[ModelVersion], Built]) -> Built | None:
    """`build(version)` for the live version, kept until another goes live."""
    stamp = ModelVersion.objects.filter(kind=kind, live=True).values_list("pk", "created_at").first()
    if stamp is None:
        return None
    if _loaded.get((kind, build), (None,))[0] != stamp:
        _loaded[kind, build] = stamp, build(ModelVersion.objects.get(pk=stamp[0]))
    return _loaded[kind, build][1]
