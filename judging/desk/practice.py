"""A new editor's practice: a few posts of known grade, each followed by its answer. It gives no post a grade."""

from django.db.models import Count

from judging.desk.known_grades import known_in
from judging.desk.models import Editor, KnownGrade
from judging.projects.models import Project
from twitrank.people.models import User


def practice_left(editor: Editor, project: Project) -> list[int]:
    """The keys of the posts that the editor has yet to practise on. Each grade comes up before any comes twice."""
    known = known_in(project)
    practised = known.filter(practice_answers__editor=editor)
    wanted = project.practice_posts - practised.count()
    if wanted <= 0:
        return []
    seen = dict(practised.values_list("candidate__grade").annotate(count=Count("*")))
    # Those with an explanation teach more.
    waiting = sorted(known.exclude(pk__in=practised).values_list("pk", "candidate__grade", "explanation"))
    turns = {}
    for key, grade, _ in sorted(waiting, key=lambda row: not row[2]):
        turns[key] = seen[grade] = seen.get(grade, 0) + 1
    return sorted(turns, key=turns.__getitem__)[:wanted]


def must_practise(user: User, editor: Editor, project: Project) -> bool:
    """Admins set the answers, and an editor who has worked in the project is not new."""
    if user.is_admin or project.archived_at or not KnownGrade.objects.filter(query__project=project).exists():
        return False
    return not editor.answers.filter(candidate__query__project=project).exists() and bool(
        practice_left(editor, project)
    )
