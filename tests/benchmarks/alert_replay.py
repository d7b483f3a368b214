"""Runs inside a site, for bench_alerts: stores a file's posts as they arrived, with the clock at their time."""

import random
import time
from collections import Counter
from datetime import timedelta
from itertools import groupby
from pathlib import Path

import time_machine
from django.utils import timezone

from ranking.beats.models import Alert, Beat
from twitrank.core.sql import chunks
from twitrank.jobs.execution import execute
from twitrank.jobs.models import QUICK, Job
from twitrank.people.models import User
from twitrank.posts.formats import read_posts
from twitrank.posts.store import store
from twitrank.text.words import is_in_dictionary

POSTS_A_BURST = 200
PLACES = ["Texas", "California", "Colorado", "Alberta", "Queensland", "Chile", "Philippines", "Florida", "France"]
PLACES += ["Ohio", "Kenya", "Japan", "Ontario", "London", "Chicago", "India", "Mexico", "Scotland", "Boston", "Peru"]


def replay(path, posts):
    """The posts of each half minute arrive together, as a stream or a frequent fetch would bring them."""
    records = _in_time_order(path)[:posts]
    clock = _stop_the_clock(records[0].created_at)
    Beat.objects.update(alerts_since=timezone.now())
    for _, burst in groupby(records, lambda record: record.created_at.timestamp() // 30):
        _arrive(list(burst), clock)
    sent = Alert.objects.exclude(sent_at=None).order_by("pk").values_list("beat__name", "post__source_id", "sent_at")
    return {
        "posts": [(record.id, record.created_at.isoformat()) for record in records],
        "alerts": [(beat, post, at.isoformat()) for beat, post, at in sent],
    }


def seconds_to_score(path, posts, beats):
    """Processor time for storing, scoring and alerting. Each beat has a place, or two of the week's own words."""
    records = _in_time_order(path)[:posts]
    clock, draw = _stop_the_clock(records[0].created_at), random.Random(0)
    counts = Counter(word for record in records for word in record.text.lower().split() if is_in_dictionary(word))
    words = sorted(word for word, count in counts.items() if count >= 3)
    people = [User.objects.create(username=f"reader{number}") for number in range(50)]
    for number in range(beats):
        rules = {"places": draw.choice(PLACES)} if number % 10 == 0 else {"words": ", ".join(draw.sample(words, 2))}
        Beat.objects.create(name=f"Beat {number}", owner=draw.choice(people), **rules)
    first, *bursts = _bursts(records)
    _arrive(first, clock)  # loads the model
    started = time.process_time()
    for burst in bursts:
        _arrive(burst, clock)
    return time.process_time() - started


def _bursts(records):
    """None so long that its first posts are too old to alert."""
    for _, within_hours in groupby(records, lambda record: record.created_at.timestamp() // (5 * 3600)):
        yield from chunks(list(within_hours), POSTS_A_BURST)


def _in_time_order(path):
    return sorted(read_posts(Path(path)), key=lambda record: record.created_at)


def _stop_the_clock(now):
    return time_machine.travel(now, tick=False).start()


def _arrive(records, clock):
    clock.move_to(records[-1].created_at + timedelta(milliseconds=1))
    store(records)
    while job := Job.objects.due().filter(queue=QUICK).first():
        execute(job.pk)
