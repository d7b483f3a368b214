"""Gives each stored news detector the weights that it was scored with. Version 0.1.0 kept them in its source."""

import io
import json
from typing import Any
from zipfile import BadZipFile

import numpy as np
from django.db import migrations

DOCUMENT = "model.json"
# The weight of the cues' sum, those of the other signals, and each cue's weight in that sum.
RELEASED = {
    "en": (
        0.7,
        {"wording": 0.25, "leads": 0.35, "vote": 0.6, "constant": 0.0},
        {
            "attribution": 1.6, "authority": 1.4, "event": 2.1, "number": 0.3, "flash": 0.4, "actor": 0.3, "venue": 1.4,
            "behavior": 1.4, "writer": -1.6, "reader": -1.0, "invitation": -0.9, "feeling": -1.3, "pointer": -1.1,
            "explainer": -0.9, "comment": -1.2, "question": -1.5, "exclamation": -1.6, "reply": -1.3, "emoji": -0.6,
            "teaser": -1.5, "short": -0.9, "opinion": -10.0, "constant": -2.2,
        },
    ),
    "zh": (
        0.75,
        {"wording": 0.4, "leads": 0.4, "vote": 0.2, "constant": 0.7},
        {
            "headline": 1.1, "attribution": 2.0, "statement": 1.6, "date": 2.2, "authority": 1.0, "event": 0.8,
            "novelty": 0.8, "figure": 1.7, "actor": 0.7, "venue": 0.9, "behavior": 0.6, "writer": -0.5, "reader": -0.5,
            "personal_lead": -1.0, "explainer": -0.5, "particle": -1.3, "invitation": -0.1, "advert": -0.8,
            "question": -0.4, "emoji": -1.2, "short": -0.7, "constant": -3.7,
        },
    ),
}  # fmt: skip


def released_blend(language: str) -> dict[str, dict[str, float]]:
    of_cues, others, cues = RELEASED[language]
    weights = {name: others.get(name, 0) + of_cues * cues.get(name, 0) for name in cues | others}
    return {"everyday": weights, "emergency": weights}


def add_blends(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("registry", "ModelVersion").objects.filter(kind="news")
    for key in list(versions.values_list("pk", flat=True)):  # one at a time, since a model can be large
        try:
            arrays: dict[str, Any] = dict(np.lib.npyio.NpzFile(io.BytesIO(versions.get(pk=key).arrays)))
        except BadZipFile:  # it fails when it is used, and must not stop the whole site's upgrade
            continue
        document = json.loads(arrays[DOCUMENT].tobytes())
        for language, model in document["languages"].items():
            if model["detector"]:
                model["detector"].setdefault("blend", released_blend(language))
        arrays[DOCUMENT] = np.frombuffer(json.dumps(document).encode(), np.uint8)
        np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
        versions.filter(pk=key).update(arrays=content.getvalue())


class Migration(migrations.Migration):
    dependencies = [("registry", "0002_model_format")]
    operations = [migrations.RunPython(add_blends, migrations.RunPython.noop)]
