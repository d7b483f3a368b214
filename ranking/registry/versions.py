import io
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from django.db import transaction

from ranking.registry.models import ModelVersion
from ranking.registry.signals import model_went_live

Built = TypeVar("Built")
_loaded: dict[tuple[str, Callable], tuple[Any, Any]] = {}


def save_version(kind: str, method: str, *, arrays: Mapping[str, Any], **json_fields: Any) -> ModelVersion:
    """`json_fields` are `parameters`, `trained_on` and `report`."""
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return ModelVersion.objects.create(kind=kind, method=method, arrays=packed.getvalue(), **json_fields)


def arrays_of(version: ModelVersion) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(version.arrays), allow_pickle=False))


@transaction.atomic
def make_live(version: ModelVersion) -> None:
    ModelVersion.objects.filter(kind=version.kind, live=True).update(live=False)
    ModelVersion.objects.filter(pk=version.pk).update(live=True)
    version.live = True
    transaction.on_commit(lambda: model_went_live.send(ModelVersion, version=version))


def load_live(kind: str, build: Callable[[ModelVersion], Built]) -> Built | None:
    """`build(version)` for the live version, kept until another goes live."""
    stamp = ModelVersion.objects.filter(kind=kind, live=True).values_list("pk", "created_at").first()
    if stamp is None:
        return None
    if _loaded.get((kind, build), (None,))[0] != stamp:
        _loaded[kind, build] = stamp, build(ModelVersion.objects.get(pk=stamp[0]))
    return _loaded[kind, build][1]
