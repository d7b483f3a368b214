"""A site with the paper's 108 experts, spliced from real posts, and the timings that need one."""

import csv
import gzip
import json
import random
from datetime import UTC, datetime, timedelta

EXPERTS = 108
_ALSO_RANS = 40  # candidates by profile who post chatter, and fall below the cut
_START = datetime(2024, 1, 1, tzinfo=UTC)
_COLUMNS = "id platform created_at text author author_name author_verified followers reposts replies".split()  # noqa: SIM905

_TIMINGS = """
import json, statistics, time
from django.utils import timezone
from ranking.news.methods.posts import Posts
from ranking.news.models import Expert
from ranking.news.scorer import live_scorer
from ranking.news.training.expert_updates import update_experts
from twitrank.posts.models import Post
from twitrank.platforms.records import PostRecord
from twitrank.posts.store import store
from twitrank.core.progress import Progress

def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started

texts = list(Post.objects.filter(language="en").order_by("-pk").values_list("text", flat=True)[:500])
experts = live_scorer().models["en"].experts
vote = lambda text: experts.vote(Posts.from_records("en", [PostRecord(text=text)]))
vote(texts[0])
one_post = statistics.median(seconds(lambda: vote(text)) for text in texts)

account = Expert.objects.filter(version__live=True).first().account
store(PostRecord(text=text, platform="x", author=account.handle, created_at=timezone.now()) for text in texts[:100])
no_posts = Posts.from_records("en", [])
update = seconds(lambda: (update_experts(Progress()), live_scorer().models["en"].experts.vote(no_posts)))
assert Expert.objects.get(version__live=True, account=account).later_posts == 100
print(json.dumps({"experts": len(experts.ensemble.members), "one_post": one_post, "update": update}))
"""


def _real_posts(source):
    with gzip.open(source / "history.csv.gz", "rt", encoding="utf-8", newline="") as file:
        rows = [(row["author_verified"] == "True", row["text"].split(), row) for row in csv.DictReader(file)]
    return [[(words, row) for verified, words, row in rows if verified is wanted] for wanted in (True, False)]


def write_newsroom(path, source, experts_posts, ordinary_posts):
    """Each text is the start of one real post and the end of another. One in ten has a name of its own."""
    reports, chatter = _real_posts(source)
    draw, total = random.Random(0), experts_posts + ordinary_posts + _ALSO_RANS * 60
    authors = [f"wire_news_{number % EXPERTS}" for number in range(experts_posts)]
    authors += [f"gossip_daily_{number % _ALSO_RANS}" for number in range(_ALSO_RANS * 60)]
    authors += [f"person_{number // 10}" for number in range(ordinary_posts)]
    draw.shuffle(authors)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for number, author in enumerate(authors):
            (start, row), (end, _) = draw.choices(reports if author.startswith("wire") else chatter, k=2)
            name = ["".join(draw.choices("aeioulnrst", k=5)).title()] * (number % 10 == 0)
            text = " ".join(start[: (len(start) + 1) // 2] + name + end[len(end) // 2 :])
            when, outlet = _START + timedelta(days=366 * number / total), not author.startswith("person")
            profile = [author, author, outlet, 500_000 if outlet else 200]
            writer.writerow([number, "x", when.isoformat(), text, *profile, row["reposts"], row["replies"]])


def import_newsroom(site, source, experts_posts, ordinary_posts):
    write_newsroom(path := site.folder / "newsroom.csv", source, experts_posts, ordinary_posts)
    site.run("import", path)
    site.run("import", "--headlines", source / "headlines.txt")
    site.python(f"from ranking.news.models import ExpertSettings; ExpertSettings(pk=1, k={EXPERTS}).save()")


def time_the_experts(site):
    """Seconds for one post's vote, from its text, and for one expert's 100 new posts to reach the vote."""
    timings = json.loads(site.python(_TIMINGS))
    assert timings["experts"] == EXPERTS, timings
    return timings
