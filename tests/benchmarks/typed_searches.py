"""What readers type about the incidents, and how the top ten of each search is scored."""

import csv
import gzip
import math
import re
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from tests.benchmarks.relevance import INCIDENTS

ASPECTS = ("death toll", "evacuation order", "missing people", "road closures", "power outage")
NDCG, JUDGED = "Incidents nDCG@10, each event unseen", "The same, skipping posts that nobody graded"
ASPECT, MISTYPED = "On the named event, with an aspect added", "On the named event, mistyped"
DIFFERENT = "Different posts in the top ten"
TARGETS = {NDCG: 0.62, ASPECT: 0.85, MISTYPED: 0.93, DIFFERENT: 9.5}
TOP = 10


class Typed(NamedTuple):
    event: str
    kind: str
    words: str


def rows_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


def typed_searches():
    for query in rows_of(INCIDENTS / "queries.csv"):
        event, name = query["query_id"], query["query"].split()[:2]
        yield Typed(event, NDCG, query["query"])
        yield Typed(event, MISTYPED, " ".join(word[:3] + word[4:] if len(word) >= 6 else word for word in name))
        for aspect in ASPECTS:
            yield Typed(event, ASPECT, " ".join([*name, aspect]))
            yield Typed(event, ASPECT, " ".join([aspect, *name]))


def quality(answers):
    """From each search's results, which have an `id` and a `text`. A missing result counts as a wrong one."""
    grades, figures = defaultdict(dict), defaultdict(list)
    for event, _, post, grade in map(str.split, (INCIDENTS / "qrels.txt").read_text().splitlines()):
        grades[event][post] = int(grade)
    graded = {post for posts in grades.values() for post in posts}
    for search, results in answers.items():
        known, top = grades[search.event], [result["id"] for result in results]
        if search.kind == NDCG:
            ideal = _dcg(sorted(known.values(), reverse=True))
            figures[NDCG].append(_dcg([known.get(post, 0) for post in top]) / ideal)
            figures[JUDGED].append(_dcg([known.get(post, 0) for post in top if post in graded]) / ideal)
            figures[DIFFERENT].append(_different([result["text"] for result in results[:TOP]]))
        else:
            figures[search.kind].append(sum(post in known for post in top[:TOP]) / TOP)
    return {name: fmean(values) for name, values in figures.items()}


def _dcg(grades):
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades[:TOP], 1))


def _different(texts):
    words = [set(re.findall(r"\w+", re.sub(r"https?://\S+|@\w+", " ", text.lower()))) for text in texts]
    return sum(
        all(len(own & earlier) < 0.7 * min(len(own), len(earlier)) for earlier in words[:place])
        for place, own in enumerate(words)
    )
