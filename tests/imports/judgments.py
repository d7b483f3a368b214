"""Small files of judgments for the query q, and what the site holds afterwards."""

from secrets import token_hex

from judging.desk.models import Answer, Editor
from judging.queries.models import Candidate, Query
from tests.desk.factories import answer
from twitrank.core.progress import Progress
from twitrank.posts.models import Post


class Interrupted(Exception):
    pass


class StopsAt(Progress):
    def __init__(self, reports):
        super().__init__()
        self.left = reports

    def report(self, done, total=None, message=""):
        self.left -= 1
        if self.left < 0:
            raise Interrupted


def qrels(grades):
    return "".join(f"q 0 {post} {grade}\n" for post, grade in enumerate(grades))


def table(time="", **grades_by_editor):
    rows = (
        f"q,flood,{post},{grade},{editor},{time}\n"
        for editor, grades in grades_by_editor.items()
        for post, grade in enumerate(grades)
        if grade != "-"
    )
    return "query_id,query,post_id,grade,editor,time\n" + "".join(rows)


def grade_here(name, grades, **details):
    for post, grade in enumerate(grades):
        if grade != "-":
            answer(name, Candidate.objects.get(post__source_id=post), int(grade), token=token_hex(8), **details)


def standing():
    """Each editor's grades, a character a post."""
    found = {}
    for saved in Answer.objects.filter(stands=True, decides=False).select_related("editor", "candidate__post"):
        found.setdefault(str(saved.editor), ["-"] * 10)[int(saved.candidate.post.source_id)] = str(saved)
    return {editor: "".join(grades).rstrip("-") for editor, grades in found.items()}


def whole_site():
    """All that an import of judgments can change, without the keys and the times that the site chooses."""
    rules = ("code", "words", "description", "criteria", "opinions", "order", "seed", "closed_at", "assigned__username")
    answered = ("editor__name", "editor__model_labelled", "kind", "grade", "note", "decides", "stands", "source__name")
    rows = {
        "posts": Post.objects.values_list("source_id", "text"),
        "queries": Query.everything.values_list(*rules),
        "candidates": Candidate.objects.values_list("post__source_id", "source", "grade", "needed", "review", "likes"),
        "answers": Answer.objects.values_list("candidate__post__source_id", *answered),
        "editors": Editor.objects.values_list("name", "model_labelled"),
    }
    return {name: sorted(found, key=str) for name, found in rows.items()}
