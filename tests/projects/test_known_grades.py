from itertools import pairwise

import pytest

from judging.desk.known_grades import accuracies
from judging.desk.models import Answer, KnownGrade
from tests.desk.factories import answer, candidates, make_query, sync
from tests.projects.steps import as_shown, words_on

pytestmark = pytest.mark.django_db


@pytest.fixture
def query(study):
    return make_query(posts=46, project=study)


@pytest.fixture
def know(as_admin):
    def know(candidate, grade, explanation=""):
        address = f"/team/known/{candidate.pk}/"
        shown = as_shown(as_admin.get(address).context["form"])
        as_admin.post(address, shown | {"answer": grade, "explanation": explanation})
        return candidate.pk

    return know


def configure(project, **settings):
    vars(project).update(settings)
    project.save()


def grade_all(client, query, want):
    """As the page does: the post on screen stays there, and the rest is as the server has it."""
    seen, queue, answers = [], [], []
    while dealt := sync(client, query, *answers, want=want, holding=queue).json()["next"]:
        first, *queue = dict.fromkeys([*queue[:1], *dealt])
        seen.append(first)
        answers = [(first, 2)]
    return seen


@pytest.mark.parametrize("want", [1, 8])
def test_known_posts_come_once_among_the_others_and_show_accuracy(want, as_admin, as_editor, study, query, know):
    configure(study, known_percent=25, practice_posts=0)
    known = [know(candidate, grade) for candidate, grade in zip(candidates(query), (2, 2, 2, 3, 3, 0), strict=False)]
    seen = grade_all(as_editor, query, want)
    assert sorted(seen) == [candidate.pk for candidate in candidates(query)]
    places = [-1] + [place for place, key in enumerate(seen) if key in known]
    assert all(3 <= later - earlier <= 6 for earlier, later in pairwise(places)), places

    assert [candidate.grade for candidate in candidates(query)[:6]] == [2, 2, 2, 3, 3, 0]
    [accuracy] = accuracies(study)
    assert (accuracy.editor.name, accuracy.posts, accuracy.exact, accuracy.near) == ("editor", 6, 3, 5)
    assert "editor 6 50% 83%" in words_on(as_admin.get(f"/team/known/?project={study.pk}"))


def test_a_known_post_looks_like_any_other_and_stays_on_a_list(as_editor, study, query, know):
    configure(study, known_percent=50, practice_posts=0)
    known = know(candidates(query)[0], 3, "It names the bridge.")
    page = as_editor.get(f"/judge/{query.pk}/list/")
    keys = [card.candidate.pk for card in page.context["cards"]]
    assert (len(keys), known in keys) == (20, True)
    assert "bridge" not in page.text
    assert "known" not in page.text.lower()
    assert sorted(sync(as_editor, query, holding=keys).json()["next"]) == sorted(keys)


def test_known_posts_do_not_keep_a_finished_query_going(as_editor, study, know):
    configure(study, known_percent=50, practice_posts=0)
    query = make_query(posts=1, project=study)
    know(candidates(query)[0], 3)
    assert sync(as_editor, query, want=8).json()["next"] == []


def test_a_grade_from_before_and_a_withdrawn_decision_do_not_count(as_admin, study, query, know):
    earlier, withdrawn = candidates(query)[:2]
    answer("editor", earlier, 1)
    know(earlier, 1), know(withdrawn, 2)
    answer("editor", withdrawn, 2)
    decision = withdrawn.answers.get(decides=True)
    as_admin.post("/team/review/", {"candidate": withdrawn.pk, "answer": "clear", "replaces": decision.pk})
    assert (accuracies(study), KnownGrade.objects.get().pk) == ([], earlier.pk)


def test_a_new_editor_practises_first_and_is_told_each_answer(as_editor, study, query, know):
    configure(study, practice_posts=2)
    first, _, third = (
        know(each, grade, f"Because of {grade}.") for each, grade in zip(candidates(query)[:3], (3, 3, 0), strict=True)
    )
    address = as_editor.get(f"/judge/{query.pk}/").url
    assert "Because" not in as_editor.get(address).text
    assert "Because" not in as_editor.get(f"{address}&answered={first}").text

    for grade in (1, 3):  # the second try changes nothing
        feedback = words_on(as_editor.post(address, {"post": first, "answer": grade}, follow=True))
        assert "You answered 1 Marginal. The right grade is 3 Informative. Because of 3." in feedback
    assert as_editor.get(address).context["card"].candidate.pk == third
    feedback = words_on(as_editor.post(address, {"post": third, "answer": 0}, follow=True))
    assert "Right: 0 Unrelated." in feedback
    assert "You had 1 of 2 right." in feedback

    assert as_editor.get(f"/judge/{query.pk}/").status_code == 200
    assert not Answer.objects.filter(decides=False).exists()
    assert {first, third}.isdisjoint(grade_all(as_editor, query, 8))
    [accuracy] = accuracies(study)
    assert (accuracy.practised, accuracy.practised_right, accuracy.posts) == (2, 1, 1)


def test_an_editor_who_has_begun_does_not_practise(as_editor, query, know):
    answer("editor", candidates(query)[1], 2)
    know(candidates(query)[0], 3)
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 200
