import secrets

from judging.desk.answering import Given, save_answer
from judging.desk.models import Editor
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from tests.factories import make_posts


def make_query(*texts, posts=0, words="river flood", **fields):
    """A query with these texts as candidates, or with so many different posts."""
    query = Query.objects.create(words=words, **fields)
    texts = texts or [f"River flood report number {number}" for number in range(posts)]
    add_candidates(query, [post.pk for post in make_posts(*texts)], "test")
    return query


def candidates(query):
    """Oldest post first."""
    return list(query.candidates.order_by("post"))


def answer(name, candidate, said, *, decides=False, model_labelled=False, **details):
    """`said` is a grade, or a kind of answer."""
    what = {"grade": said} if isinstance(said, int) else {"kind": said}
    given = Given(candidate=candidate.pk, **what, **details)
    saved = save_answer(Editor.named(name, model_labelled), candidate.query, given, decides=decides)
    candidate.refresh_from_db()
    return saved


def sync(client, query, *answers, **asked):
    """`answers` are (candidate key, grade) pairs, or whole answers."""
    answers = [
        one if isinstance(one, dict) else {"token": secrets.token_hex(8), "candidate": one[0], "grade": one[1]}
        for one in answers
    ]
    body = {"page": "page", "answers": answers, **asked}
    return client.post(f"/judge/{query.pk}/sync/", body, content_type="application/json")
