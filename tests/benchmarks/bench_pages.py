"""The news page and a long event's page, on real posts: when cached, and just after the event has changed."""

import json
import statistics

from tests.benchmarks.harness import DATA, milliseconds, p95
from tests.site import SCORE_POSTS, Site

STORIES, POSTS = 1500, 5000
_ROUNDS = 20

_ONE_LONG_EVENT = f"""
import json
from ranking.news import events, stories
from ranking.news.models import Event, Story
chosen, posts = [], 0
for story, size in Story.objects.order_by("-posts", "-first_at").values_list("pk", "posts"):
    if len(chosen) < {STORIES} or posts < {POSTS}:
        chosen.append(story)
        posts += size
with stories.writing():
    [event] = events.new_ids(1)
    events.move(chosen, event)
print(json.dumps([event, len(chosen), posts]))
"""


def run(report):
    with Site() as site:
        site.run("import", DATA / "events" / "week.csv.gz")
        site.run("import", DATA / "news" / "en" / "sort.csv.gz")
        site.python(SCORE_POSTS)
        site.serve()
        reader, editor = site.sign_in("reader", "reader"), site.sign_in("editor", "editor")

        def time_page(name, address, event, **target):
            def load():
                reader.get(site.url + address).raise_for_status()

            def load_after_a_change(action):
                change = editor.post(f"{site.url}/news/events/{event}/edit/", {"action": action}, allow_redirects=False)
                assert change.is_redirect
                return milliseconds(load)

            changed = [load_after_a_change(action) for action in ("confirmed", "unmark") * (_ROUNDS // 2)]
            report.add(f"{name}, just after a change, median", statistics.median(changed), "ms", **target)
            report.add(f"{name}, p95", p95([milliseconds(load) for _ in range(_ROUNDS)]), "ms", at_most=30)

        day = "?until=2024-03-07"
        leading = reader.get(f"{site.url}/api/events{day}").json()["events"][0]["id"]
        time_page("`/news/`", "/news/", leading)
        time_page("`/api/events`", "/api/events", leading)
        time_page("`/news/` of the week's busiest day", f"/news/{day}", leading)
        event, stories, posts = json.loads(site.python(_ONE_LONG_EVENT))
        assert stories >= STORIES and posts >= POSTS, (stories, posts)
        time_page(f"An event of {stories:,} stories and {posts:,} posts", f"/news/events/{event}/", event, at_most=50)
