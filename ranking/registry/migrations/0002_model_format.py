"""Rewrites the stored models in format 1. They had no format number, and news models went by Python's names."""

import io
import json
from typing import Any
from zipfile import BadZipFile

import numpy as np
from django.db import migrations

Tree = dict[str, Any]

DOCUMENT = "model.json"
RANKER_FACTS = ("encoder", "query_ids", "seen")
# A boosted ranker's arrays had a column for each of these, in this order.
BOOSTED_SIGNALS = """
    length keywords reposts nearness time followers following statuses favourites coverage coverage_squared
    exact_coverage all_words missing_words bm25 link_coverage covered_with_link names scarce_words companion_words
    topical_words linked_words first_word last_word early_match phrase broken_phrase first_pass first_pass_rank
    like_top_10 like_top_30 like_top_100 whole_like_top like_best_10 like_best_30 like_best_100 whole_like_best
    telling_words like_all covered_and_like_best burst_2h burst_12h burst_72h newness link link_headline shared_link
    repost quotes_post reply foreign words very_short figures first_person second_person slang mentions hashtags
    questions exclamations colons capitals stop_words unknown_words word_rarity copies spam posts_by_account
    topical_wording event_wording informative_wording means_query means_query_standardised means_all means_best_5
    means_best_20 means_best_60 means_best_not_all_5 means_best_not_all_20 means_best_not_all_60
    means_best_standardised means_one_of_best means_many_of_best neighbours_match match_and_meaning
    match_and_meaning_rank sense
""".split()  # noqa: SIM905
RENAMED_FIELDS = {"panel": "experts", "lessons": "correction", "space": "ngrams", "own_wording": "account_wording"}
SORTER_METHODS = {"Sorter": "default", "PublishedSorter": "published"}


def convert_models(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("registry", "ModelVersion").objects
    for key in list(versions.values_list("pk", flat=True)):  # one at a time, since a model can be large
        version = versions.get(pk=key)
        try:
            arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(version.arrays)))
        except BadZipFile:  # it fails when it is used, and must not stop the whole site's upgrade
            continue
        if DOCUMENT in arrays:
            continue
        parameters = version.parameters
        if version.kind == "news":
            model = {"languages": {code: language_model(code, arrays) for code in parameters["languages"]}}
        else:
            model = {
                "ranker": RANKERS[version.method](parameters, arrays),
                "trained_on": {"id_steps": arrays["graded_id_steps"], "grades": arrays["grades"]},
            }
            parameters = {name: parameters[name] for name in RANKER_FACTS}
        versions.filter(pk=key).update(parameters=parameters, arrays=to_bytes(model))


def published_ranker(parameters: Tree, arrays: Tree) -> Tree:
    return {name: np.array(parameters[name]) for name in ("means", "grades", "weights", "intercepts")}


def logistic_ranker(parameters: Tree, arrays: Tree) -> Tree:
    return {"weights": parameters["weights"], "word_keys": arrays["word_keys"], "word_weights": arrays["word_weights"]}


def boosted_ranker(parameters: Tree, arrays: Tree) -> Tree:
    return {
        "logistic": logistic_ranker(parameters, arrays),
        "kernel_ridge": {
            "directions": arrays["directions"],
            "phases": arrays["phases"],
            "weights": arrays["sense_weights"],
        },
        "weights": dict(zip(BOOSTED_SIGNALS, arrays["linear"].T.tolist(), strict=True)),
        "forest": {name: arrays[name] for name in ("roots", "features", "thresholds", "lefts", "outputs")},
        "forest_signals": BOOSTED_SIGNALS,
    }


RANKERS = {"published": published_ranker, "logistic": logistic_ranker, "boosted": boosted_ranker}


def language_model(code: str, arrays: Tree) -> Tree:
    """The array named by the language's code held an outline of its model, in JSON."""

    def convert(part: Tree) -> Any:
        if "array" in part:
            return arrays[part["array"]]
        if "rows" in part:
            values, columns, row_starts = map(convert, part["rows"])
            return {"shape": part["shape"], "values": values, "columns": columns, "row_starts": row_starts}
        if "class" in part:
            fields = {RENAMED_FIELDS.get(name, name): convert(value) for name, value in part["fields"].items()}
            if part["class"] in SORTER_METHODS:
                fields["method"] = SORTER_METHODS[part["class"]]
            return fields
        return list(map(convert, part["list"])) if "list" in part else part["value"]

    model = convert(json.loads(arrays[code].tobytes()))
    del model["language"]
    ensemble = model["experts"]["ensemble"]
    ensemble["sums"] = stacked([member["sums"] for member in ensemble.pop("members")])
    return model


def stacked(matrices: list[Tree]) -> Tree:
    """The rows of sparse matrices, one below the other."""
    row_sizes = np.concatenate([np.diff(matrix["row_starts"]) for matrix in matrices])
    _, width = matrices[0]["shape"]
    return {
        "shape": [len(row_sizes), width],
        "values": np.concatenate([matrix["values"] for matrix in matrices]),
        "columns": np.concatenate([matrix["columns"] for matrix in matrices]),
        "row_starts": np.r_[0, row_sizes.cumsum()].astype(np.int32),
    }


def to_bytes(model: Tree) -> bytes:
    arrays: Tree = {}

    def without_arrays(part: Tree, path: str) -> Tree:
        rest = {}
        for key, value in part.items():
            if isinstance(value, np.ndarray):
                arrays[path + key] = value
            else:
                rest[key] = without_arrays(value, f"{path}{key}/") if isinstance(value, dict) else value
        return rest

    document = json.dumps({"format": 1} | without_arrays(model, ""))
    arrays[DOCUMENT] = np.frombuffer(document.encode(), np.uint8)
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()


class Migration(migrations.Migration):
    dependencies = [("registry", "0001_initial")]
    operations = [migrations.RunPython(convert_models, migrations.RunPython.noop)]
