"""A new editor's practice, as plain forms: a post, and then its answer."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from judging.desk.known_grades import known_in
from judging.desk.models import Editor, KnownGrade, PracticeAnswer
from judging.desk.practice import practice_left
from judging.desk.scale import scale_of
from judging.desk.views.cards import CandidateCard
from judging.projects.membership import projects_of
from judging.projects.models import Project
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.people.access import Role, current_user, requires


@requires(Role.EDITOR)
def practice(request: HttpRequest, pk: int) -> HttpResponse:
    """`pk` is the project's. `then` names the query that the editor was on their way to."""
    user = current_user(request)
    project, editor = get_object_or_404(projects_of(user), pk=pk), Editor.named(user.username)
    left, then = practice_left(editor, project), _number(request.GET.get("then", ""))
    if request.method == "POST":
        key = _number(request.POST.get("post", ""))
        # A form that is sent again shows the answer again: the first try stands.
        if key in left:
            _record(editor, _known(project, key), request.POST.get("answer", ""))
        return redirect(reverse("desk:practice", args=[pk], query={"then": then, "answered": key}))

    tries = editor.practice_answers.filter(known__in=known_in(project)).select_related("known__candidate")
    done = {given.known_id: given for given in tries}
    given = done.get(_number(request.GET.get("answered", "")))
    onward = reverse("desk:one", args=[then]) if then else reverse("desk:start")
    if not (given or left):
        return redirect(onward)
    known = _known(project, given.known_id if given else left[0])
    scale = scale_of(known.query)
    context = {
        "query": known.query,
        "card": CandidateCard(known.candidate),
        "scale": scale,
        "number": len(done) + (not given),
        "total": len(done) + len(left),
    }
    if given:
        context |= {
            "given": scale[given.grade],
            "right": scale[known.candidate.grade or 0],
            "explanation": known.explanation,
            "score": sum(each.grade == each.known.candidate.grade for each in done.values()),
            "more": bool(left),
            "onward": reverse("desk:practice", args=[pk], query={"then": then}) if left else onward,
        }
    return render(request, "desk/practice.html", context)


def _known(project: Project, key: int) -> KnownGrade:
    return get_object_or_404(known_in(project).select_related("query__project", "candidate__post__account"), pk=key)


def _record(editor: Editor, known: KnownGrade, answer: str) -> None:
    if answer not in (str(level.grade) for level in scale_of(known.query)):
        raise UserError(gettext("Choose one of the grades."))
    PracticeAnswer.objects.get_or_create(known=known, editor=editor, defaults={"grade": int(answer)})


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0
