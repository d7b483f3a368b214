"""Runs inside a site: gives a collection's grades to the desk, in the order in which the desk asks for them."""

import csv
import json
from collections import Counter, defaultdict

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.claims import next_candidates
from judging.desk.models import Editor
from judging.queries.models import Query
from ranking.relevance.desk_order import reorder
from twitrank.core.progress import Progress

GRADES_BETWEEN_REORDERINGS = 5
FEWEST_RELEVANT = 10
SHARE_TO_FIND = 0.8


def main(judgments):
    """Prints, for each query with enough relevant posts, how many grades it took to find most of them."""
    truth = defaultdict(dict)
    with open(judgments, newline="") as rows:  # noqa: PTH123
        for row in csv.DictReader(rows):
            truth[row["query_id"]][row["post_id"]] = int(row["grade"])
    counted = {code: grades for code, grades in truth.items() if sum(map(bool, grades.values())) >= FEWEST_RELEVANT}
    print(json.dumps([grades_needed(Query.objects.get(code=code), grades) for code, grades in counted.items()]))


def grades_needed(query, truth):
    editor = Editor.named("assessor")
    rows = query.candidates.values_list("pk", "copy_key", "post__source_id")
    candidates = {key: (copy_key, truth[post_id]) for key, copy_key, post_id in rows}
    # The desk shows one of a post's copies, and its grade covers them all.
    relevant = Counter(copy_key for copy_key, grade in candidates.values() if grade)
    given = found = 0
    while True:
        reorder(Progress(), query.pk)
        hand = next_candidates(editor, query, GRADES_BETWEEN_REORDERINGS)
        assert hand, f"the desk ran out of posts for {query.code}"
        for key in hand:
            copy_key, grade = candidates[key]
            save_answer(editor, query, SubmittedAnswer(candidate=key, grade=grade))
            given, found = given + 1, found + relevant[copy_key]
            if found >= SHARE_TO_FIND * relevant.total():
                return given
