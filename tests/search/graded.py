"""Small graded queries in which reports outrank chatter, whatever their age."""

import random

from judging.desk.answers import SubmittedAnswer, save_answer
from judging.desk.models import Editor
from judging.queries.candidates import add_candidates
from judging.queries.models import Query
from tests.factories import make_post

SUBJECTS = ("flood", "fire", "strike", "storm", "election", "outage", "trial", "summit")
POSTS_A_QUERY = 16


def grade_queries(subjects):
    editor = Editor.named("editor_a")
    for subject in subjects:
        draw, grades = random.Random(subject), {}
        for n in range(POSTS_A_QUERY):
            if n < 6:
                post = make_post(f"Officials report {n} hurt in harbour {subject}", link=f"https://news.example/{n}")
            else:
                post = make_post(f"lol my {draw.choice([subject, 'harbour'])} day {n}")
            grades[post.pk] = draw.choice([2, 3] if n < 6 else [0, 0, 1])
        query = Query.objects.create(words=f"harbour {subject}")
        add_candidates(query, grades)
        for candidate, post in query.candidates.values_list("pk", "post_id"):
            save_answer(editor, query, SubmittedAnswer(candidate=candidate, grade=grades[post]))
