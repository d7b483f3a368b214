"""LightGBM's trees as arrays, so that scoring needs only numpy."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ranking.learning.model_format import Saved


class Forest(NamedTuple):
    """All trees' nodes in one numbering. A split's children are side by side, and a leaf is its own left child."""

    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    lefts: np.ndarray
    outputs: np.ndarray  # for a split, the mean output of the training posts that reached it

    @classmethod
    def from_dump(cls, dump: dict[str, Any]) -> "Forest":
        nodes = [tree["tree_structure"] for tree in dump["tree_info"]]
        roots, lefts = np.arange(len(nodes)), []
        for number, node in enumerate(nodes):  # which grows as it is walked
            lefts.append(len(nodes) if "left_child" in node else number)
            nodes += [node[side] for side in ("left_child", "right_child") if side in node]
        return cls(
            roots,
            np.array([node.get("split_feature", 0) for node in nodes], int),
            np.array([node.get("threshold", np.inf) for node in nodes], float),
            np.array(lefts, int),
            np.array([node.get("leaf_value", node.get("internal_value")) for node in nodes], float),
        )

    def save(self) -> Saved:
        return {
            "roots": self.roots,
            "features": self.features,
            "thresholds": self.thresholds,
            "lefts": self.lefts,
            "outputs": self.outputs,
        }

    @classmethod
    def load(cls, saved: Saved) -> "Forest":
        return cls(saved["roots"], saved["features"], saved["thresholds"], saved["lefts"], saved["outputs"])

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.outputs[self._paths(values)[-1]].sum(axis=1)

    def contributions(self, values: np.ndarray) -> np.ndarray:
        """posts × features: each split credits its feature with the change in output that it makes."""
        paths, totals = self._paths(values), np.zeros(values.size)
        starts = np.arange(len(values))[:, None] * values.shape[1]
        for node, child in pairwise(paths):
            change = self.outputs[child] - self.outputs[node]
            totals += np.bincount((starts + self.features[node]).ravel(), change.ravel(), values.size)
        return totals.reshape(values.shape)

    def _paths(self, values: np.ndarray) -> list[np.ndarray]:
        """At each depth, the node that every post has reached in every tree."""
        flat, starts = values.ravel(), np.arange(len(values))[:, None] * values.shape[1]
        paths = [np.broadcast_to(self.roots, (len(values), len(self.roots)))]
        while True:
            node = paths[-1]
            child = self.lefts[node] + (flat[starts + self.features[node]] > self.thresholds[node])
            if (child == node).all():
                return paths
            paths.append(child)
