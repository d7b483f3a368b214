"""An editor sees and grades only their own projects."""

import pytest
from django.utils import timezone

from judging.desk.models import Answer
from judging.projects.membership import set_members
from judging.queries.candidates import add_candidates
from tests.desk.factories import as_sent, candidates, make_query, sync
from tests.factories import make_posts, make_user, signed_in
from tests.projects.steps import save_settings

pytestmark = pytest.mark.django_db


def test_an_editor_is_led_to_their_own_projects_alone(as_editor, study):
    query, outsider = make_query(posts=1, project=study), signed_in(make_user("outsider"))
    assert as_editor.get("/judge/").url == f"/judge/{query.pk}/"
    assert "nothing to judge" in outsider.get("/judge/").text


def test_an_assignment_neither_admits_an_outsider_nor_keeps_members_out(as_editor, study):
    query, outsider = make_query(posts=1, project=study), make_user("outsider")
    query.assigned.add(outsider)
    assert signed_in(outsider).get(f"/judge/{query.pk}/").status_code == 404
    assert as_editor.get("/judge/").url == f"/judge/{query.pk}/"
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 200


def test_an_assignment_among_members_keeps_the_others_out(as_editor, study):
    query, colleague = make_query(posts=1, project=study), make_user("colleague")
    study.members.add(colleague)
    query.assigned.add(colleague)
    assert "river flood" not in as_editor.get("/judge/queries/").text
    assert as_editor.get(f"/judge/{query.pk}/").status_code == 403


def test_an_answer_cannot_reach_another_project_through_an_own_query(study):
    own, [foreign] = make_query(posts=1), candidates(make_query(posts=1, project=study))
    reply = sync(signed_in(make_user("outsider")), own, as_sent(foreign, 3), holding=[foreign.pk]).json()
    assert (reply["saved"], reply["next"], reply["cards"], Answer.objects.count()) == ([], [], {}, 0)


def test_somebody_who_is_taken_off_loses_no_waiting_answer_and_gives_no_new_one(as_editor, study):
    query = make_query(posts=4, project=study)
    never_dealt, held, changed, saved = candidates(query)
    sent = as_sent(saved, 1)
    sync(as_editor, query, sent, as_sent(changed, 1), want=1)
    change = as_sent(changed, 2, at=timezone.now().isoformat())
    set_members(study, [], open_to_all=False)

    late = [sent, change, as_sent(held, 3), as_sent(saved, 0), as_sent(never_dealt, 0)]
    reply = sync(as_editor, query, *late, want=5).json()
    assert (reply["saved"], reply["gone"], reply["cards"]) == ([each["token"] for each in late[:3]], True, {})
    assert {refusal["cause"] for refusal in reply["refused"]} == {"You are no longer in this query’s project."}
    assert [candidate.grade for candidate in candidates(query)] == [None, 3, 2, 1]


def test_hidden_authors_and_counts_never_reach_the_browser(as_admin, as_editor, study):
    author = {"author": "harbourwatch", "author_name": "Harbour Watch", "author_description": "Tide tables daily"}
    counts = {"followers": 731, "following": 642, "statuses": 953, "reposts": 864, "likes": 375}
    posts = make_posts("River flood", "River flood", author_location="Port Merrow", **author, **counts)
    query = make_query(project=study)
    add_candidates(query, [post.pk for post in posts])
    signs = [*author.values(), "Port Merrow", "731 followers", "follows 642", "953 posts", "864 reposts", "375 likes"]
    signs += ["+ 1 copy", posts[0].url]

    def found():
        pages = [as_editor.get(f"/judge/{query.pk}/{view}") for view in ("", "list/")] + [
            sync(as_editor, query, want=1)
        ]
        assert all("flood" in page.text for page in pages)
        return [[sign for sign in signs if sign in page.text] for page in pages]

    assert found() == [signs] * 3
    save_settings(as_admin, study, hides_authors="on")
    assert found() == [[]] * 3
