import secrets

from judging.desk.answers import SubmittedAnswer, save_answer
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
    given = SubmittedAnswer(candidate=candidate.pk, **what, **details)
    saved = save_answer(Editor.named(name, model_labelled), candidate.query, given, decides=decides)
    candidate.refresh_from_db()
    return saved


def reuse_keys(query):
    """As a restore of an older backup and a new query do: give this query's keys to another, with other posts."""
    query_key, keys = query.pk, [candidate.pk for candidate in candidates(query)]
    Query.everything.filter(pk=query_key).delete()
    other = Query.objects.create(pk=query_key, words="forest fire")
    posts = make_posts(*(f"Forest fire report number {100 + number}" for number in range(len(keys))))
    for key, post in zip(keys, posts, strict=True):
        other.candidates.create(pk=key, post=post, copy_key=key)
    return other


def as_sent(candidate, grade, **details):
    """An answer as a page sends it."""
    named = {"candidate": candidate.pk, "added_at": candidate.added_at.isoformat()}
    return {"token": secrets.token_hex(8), "grade": grade, **named, **details}


def sync(client, query, *answers, **asked):
    """`answers` are (candidate key, grade) pairs, or whole answers."""
    answers = [
        one if isinstance(one, dict) else {"token": secrets.token_hex(8), "candidate": one[0], "grade": one[1]}
        for one in answers
    ]
    body = {"page": "page", "answers": answers, **asked}
    return client.post(f"/judge/{query.pk}/sync/", body, content_type="application/json")
