"""Two studies on one site, as their admin sees them."""

import pytest

from judging.desk.models import Answer
from judging.projects.lifecycle import add_project, archive
from judging.projects.models import Project
from judging.queries.models import Query, Suggestion
from tests.crawl import crawl
from tests.desk.factories import answer, as_sent, candidates, make_query, sync
from tests.factories import make_posts, make_user
from tests.projects.steps import as_shown, command, download, save_settings, words_on
from twitrank.core.errors import UserError

pytestmark = pytest.mark.django_db


@pytest.fixture
def table(tmp_path):
    def write(words, post, grade):
        path = tmp_path / f"{words}.csv"
        path.write_text(f"query_id,query,post_id,grade\n1,{words},{post.source_id},{grade}\n")
        return path

    return write


def test_two_projects_have_the_same_query_id_and_export_apart(as_admin, table):
    [post] = make_posts("The river floods, and the forest burns")
    command("import", table("river flood", post, 3))
    command("project", "add", "Étude deux")
    assert "in the project “Étude deux”" in command("import", table("forest fire", post, 1), "--project", "étude DEUX")
    first, second = Project.objects.order_by("pk")
    assert download(as_admin, "qrels.txt", first) == [f"1 0 {post.source_id} 3"]
    assert download(as_admin, "qrels.txt", second) == [f"1 0 {post.source_id} 1"]
    assert command("export", "qrels") == f"1 0 {post.source_id} 3\n"

    command("import", "--undo", second.queries.get().imports.get().source_id)
    assert [(query.project, query.words) for query in Query.everything.all()] == [(first, "river flood")]


def test_a_name_that_is_taken_or_unknown_is_refused(study, table):
    with pytest.raises(UserError, match="with this name already"):
        command("project", "add", " FLOODS ")
    with pytest.raises(UserError, match=r"no project “Fires”\. The site has “Main”, “Floods”"):
        command("import", table("fire", *make_posts("Fire"), 1), "--project", "Fires")
    with pytest.raises(UserError, match="no editor “nobody”"):
        command("project", "add", "Fires", "--member", "nobody")
    assert command("project", "list").splitlines() == [
        "Main\trelevance\t0\tevery editor\ttrains the ranker",
        "Floods\trelevance\t0\teditor\t",
    ]


def test_a_site_with_one_project_never_names_it_but_leads_to_a_second(as_admin):
    answer("editor", candidates(make_query(posts=2))[0], 2)
    starts = ("/queries/", "/team/", "/judge/queries/", "/imports/")
    pages = dict(crawl(lambda address: as_admin.get(address, follow=True), starts))
    html = {address: page for address, page in pages.items() if "text/html" in page["Content-Type"]}
    assert [address for address, page in html.items() if "project" in words_on(page).lower()] == ["/team/projects/new/"]


def test_starting_a_second_project_keeps_the_first_to_its_present_editors(as_admin, editor):
    form = as_admin.get("/team/projects/new/").context["form"]
    as_admin.post("/team/projects/new/", as_shown(form) | {"name": "Fires"})
    first, second = Project.objects.order_by("pk")
    assert (first.open_to_all, editor in first.members.all()) == (False, True)
    assert (second.name, second.trains_ranker, list(second.members.all())) == ("Fires", False, [])
    make_user("newcomer")
    assert "nothing to judge: newcomer." in words_on(as_admin.get("/team/projects/"))


def test_a_form_saves_into_its_own_project_whatever_another_tab_shows(as_admin, study):
    assert f'name="project" value="{study.pk}"' in as_admin.get(f"/queries/new/?project={study.pk}").text
    as_admin.get(f"/queries/?project={Project.first().pk}")
    as_admin.post("/queries/new/", {"words": "river flood", "project": study.pk})
    as_admin.post("/queries/new/", {"words": "river flood"})  # from before there were two
    assert [query.project.name for query in Query.objects.order_by("pk")] == ["Floods", "Main"]


def test_every_way_of_making_a_query_takes_the_default_rules(as_admin, study, table):
    save_settings(as_admin, study, opinions=3, order="newest")
    suggestion = Suggestion.objects.create(words="dam burst")
    as_admin.post("/queries/new/", {"words": "river flood", "project": study.pk})
    as_admin.post("/queries/paste/", {"lines": "forest fire", "project": study.pk})
    as_admin.post("/queries/suggested/", {"action": "accept", "chosen": [suggestion.pk], "project": study.pk})
    command("import", table("storm", *make_posts("A storm"), 1), "--project", "Floods")
    assert list(Query.objects.values_list("project", "opinions", "order")) == [(study.pk, 3, "newest")] * 4


def test_the_team_pages_show_one_project(as_admin, study):
    for project, words in ((Project.first(), "forest fire"), (study, "river flood")):
        [candidate] = candidates(make_query(f"On the {words}", words=words, project=project))
        answer(f"{words} one", candidate, 0), answer(f"{words} two", candidate, 3)
    for address in ("/queries/", "/team/", "/team/review/", "/team/queries/", "/team/reopen/"):
        page = words_on(as_admin.get(f"{address}?project={study.pk}"))
        assert "river flood" in page
        assert "forest fire" not in page
    assert "1 disagreement is still open" in words_on(as_admin.get("/team/exchange/"))


def test_editors_read_the_projects_guidelines_and_wording(as_admin, as_editor, study):
    query, other = make_query(posts=1, project=study), make_query(posts=1)
    save_settings(as_admin, study, guidelines="Rumours <b>count</b>.", name_3="Vital", meaning_0="Off the topic.")
    page = as_editor.get(f"/judge/{query.pk}/").text
    assert all(part in page for part in ("Rumours &lt;b&gt;count", "Vital", "Off the topic.", "Marginal"))
    assert "Vital" not in as_editor.get(f"/judge/{other.pk}/").text
    save_settings(as_admin, study, name_3="")
    assert study.scale[3].name == "Informative"


def test_an_old_settings_page_does_not_undo_a_colleagues_change(as_admin, study):
    old = as_shown(as_admin.get(study.get_absolute_url()).context["form"]) | {"project": study.pk}
    newcomer = make_user("newcomer")
    save_settings(as_admin, study, members=[newcomer.pk], hides_authors="on", name_0="Noise")
    as_admin.post("/team/settings/", old | {"guidelines": "Be quick."})
    study.refresh_from_db()
    assert (study.guidelines, study.hides_authors, study.scale[0].name) == ("Be quick.", True, "Noise")
    assert list(study.members.all()) == [newcomer]


def test_an_archived_project_keeps_waiting_answers_and_takes_nothing_new(as_admin, as_editor, study, table):
    query, closed = make_query(posts=2, project=study), make_query(posts=1, words="dam", project=study)
    as_admin.post(f"/team/queries/{closed.pk}/close/")
    first, second = candidates(query)
    waiting = as_sent(first, 2, at=first.added_at.isoformat())
    as_admin.post(f"/team/projects/{study.pk}/archive/")

    reply = sync(as_editor, query, waiting, as_sent(second, 1, age=0), want=5).json()
    assert (reply["saved"], len(reply["refused"]), reply["next"]) == ([waiting["token"]], 1, [])
    assert "river flood" not in as_editor.get("/judge/queries/").text
    as_admin.post("/queries/new/", {"words": "storm", "project": study.pk})
    as_admin.post(f"/team/queries/{query.pk}/close/", {"reopen": ""})
    as_admin.post("/team/review/", {"candidate": first.pk, "answer": "0"})
    with pytest.raises(UserError, match="is archived"):
        command("import", table("storm", first.post, 1), "--project", "Floods")
    assert (study.queries.count(), study.queries.filter(closed_at=None).count(), Answer.objects.count()) == (2, 0, 1)
    assert download(as_admin, "qrels.txt", study) == [f"river-flood 0 {first.post.source_id} 2"]

    as_admin.post(f"/team/projects/{study.pk}/archive/", {"back": ""})
    assert list(study.queries.filter(closed_at=None)) == [query]


def test_posts_import_while_the_first_project_is_archived(study, tmp_path):
    archive(Project.first())
    (tmp_path / "posts.csv").write_text("id,text\n5,A flood\n")
    assert "1 post" in command("import", tmp_path / "posts.csv")


def test_only_an_empty_project_is_deleted(as_admin, study):
    make_query(posts=1, project=study)
    for project in (Project.first(), study, add_project("Slip")):
        as_admin.post(f"/team/projects/{project.pk}/delete/")
    assert [project.name for project in Project.objects.order_by("pk")] == ["Main", "Floods"]


@pytest.mark.parametrize("address", ["/team/projects/", "/judge/queries/", "/queries/", "/team/settings/"])
def test_more_projects_take_no_more_database_queries(address, as_admin, editor, study, count_queries):
    make_query(posts=1, project=study), make_query(posts=1)
    before = count_queries(as_admin, address)
    for number in range(3):
        make_query(posts=1, project=add_project(f"Study {number}", members=[editor]))
    assert count_queries(as_admin, address) == before
