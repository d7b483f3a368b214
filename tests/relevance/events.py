"""Made-up events with graded posts, as plain examples and as rows of a site."""

import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import numpy as np

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Editor
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from ranking.relevance.methods.examples import Example
from ranking.relevance.methods.records import CandidatePost, CorpusSample, QueryContext
from ranking.relevance.methods.signals import compute_signals
from ranking.relevance.methods.signals.candidates import CandidateSet
from ranking.relevance.methods.signals.semantic import Meaning
from tests.factories import NOON, make_record
from twitrank.posts.store import store
from twitrank.text.languages import guess_language
from twitrank.text.tokens import token_string

KINDS = ("flood", "fire", "storm", "quake")
FILLER = [
    f"{first}{second}" for first in ("bal", "cor", "dun", "fen", "gol", "hap") for second in ("ix", "op", "um", "ak")
]
BY_GRADE = (
    "lol my {kind} of homework today {filler}",
    "thinking of everyone in {town} after the {kind} {filler}",
    "{town} {kind}: roads closed and shelters open {filler}",
    "{town} {kind}: officials confirm {number} injured, evacuation ordered {filler}",
)


def event_words(number):
    return f"Town{'abcdefghijklmnopqrstuvwxyz'[number]}ville {KINDS[number % len(KINDS)]}"


def event_posts(number, size=32):
    """(text, grade), with the grades in no order."""
    draw = random.Random(number)
    town, kind = event_words(number).split()
    grades = [place % 4 for place in range(size)]
    draw.shuffle(grades)
    return [
        (
            BY_GRADE[grade].format(
                town=town, kind=kind, number=draw.randint(2, 99), filler=" ".join(draw.sample(FILLER, 3))
            ),
            grade,
        )
        for grade in grades
    ]


def row(text, key=1, **fields):
    fields = {"created_at": NOON + timedelta(minutes=key), "language": guess_language(text)} | fields
    return CandidatePost(key, text, token_string(text), **fields)


def candidate_set(query, posts):
    """`query` may be words, and each post a text."""
    rows = [row(post, len(posts) - place) if isinstance(post, str) else post for place, post in enumerate(posts)]
    counts = Counter(token for post in rows for token in set(post.tokens.split()))
    return CandidateSet(
        QueryContext(query) if isinstance(query, str) else query, rows, CorpusSample.of(len(rows) + 1000, counts)
    )


def signals_of(query, posts):
    return compute_signals(candidate_set(query, posts))


def example(number, posts=None, grades=None):
    if posts is None:
        posts, grades = zip(*event_posts(number), strict=True)
    candidates, places = candidate_set(event_words(number), posts), np.arange(len(posts))
    return Example(
        number, f"event-{number}", candidates.query, compute_signals(candidates), np.array(grades), places, places
    )


def with_vectors(example, known=slice(None), focus=0.3):
    """Vectors in which the grade shows, through noise."""
    noise = np.random.default_rng(example.query_id).normal(size=(len(example.grades), 8))
    noise[:, 0] += 3 * (example.grades - 1)
    vectors = np.zeros_like(noise, np.float32)
    vectors[known] = (noise / np.linalg.norm(noise, axis=1, keepdims=True))[known]
    signals = replace(example.signals, focus=focus).with_meaning(Meaning(np.eye(8, dtype=np.float32)[0], vectors))
    return replace(example, signals=signals)


def stored_event(number, size=32, *, graded=True, regrade=lambda grade: grade, **fields):
    """A query with its candidates. Its `truth` is each candidate's grade, whether or not that has been given."""
    query = Query.objects.create(words=event_words(number), code=f"event-{number}", **fields)
    texts, grades = zip(*event_posts(number, size), strict=True)
    keys = store([make_record(text, author=f"account_{place}") for place, text in enumerate(texts)]).keys
    add_candidates(query, keys)
    by_post = dict(zip(keys, map(regrade, grades), strict=True))
    query.truth = {key: by_post[post] for key, post in query.candidates.values_list("pk", "post")}
    if graded:
        give_grades(query, query.truth)
    return query


def give_grades(query, grades):
    for candidate, grade in grades.items():
        save_answer(Editor.named("editor_a"), query, SubmittedAnswer(candidate=candidate, grade=grade))
