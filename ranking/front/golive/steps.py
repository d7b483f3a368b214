"""The job. Each step is safe to run again, and the checkpoint says which one is next."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet, Sum
from django.utils import timezone

from judging.feeds.models import Headline
from judging.feeds.subscriptions import add_presets
from judging.sources import connections
from judging.sources.accounts import save_accounts
from judging.sources.fetches import fetch_timelines, require_usable
from judging.sources.follows import allow_following_experts, follow_account
from judging.sources.models import Connection, Fetch
from judging.sources.samples import sample_posts
from ranking.front import tasks
from ranking.news.models import Expert
from twitrank.core.backoff import Backoff
from twitrank.core.errors import UserError
from twitrank.core.progress import Progress
from twitrank.core.translation import gettext, gettext_lazy
from twitrank.jobs.models import Job
from twitrank.jobs.queue import RunAgain, enqueue
from twitrank.people.models import User
from twitrank.platforms.errors import Outage, RateLimited
from twitrank.platforms.registry import STREAM_APIS, platform_for
from twitrank.posts.models import Account

JOB_KEY = "go live"
LIVE_SOURCE = platform_for("bluesky")  # its accounts, timelines and stream need no key
LANGUAGE = "en"  # the source has too few Chinese outlets to learn from
POSTS_EACH = 500  # a busy outlet's last few days, so that some counts have settled
ORDINARY_POSTS = 3000
LISTEN_SECONDS = 20.0  # at a time
MOST_LISTENS = 30
MOST_STREAM_FAILURES = 5
MOST_OUTAGES = 3  # in a row, before training goes on without the last few timelines
WAIT = timedelta(seconds=2)
STREAM_BACKOFF = Backoff(first=timedelta(seconds=4), longest=timedelta(seconds=32))


class GoLiveStep(NamedTuple):
    title: str
    run: Callable[[Progress], str]


def start(user: User) -> Job:
    require_usable(LIVE_SOURCE.name)
    if not connections.has_stream(LIVE_SOURCE.name):
        setting = STREAM_APIS[LIVE_SOURCE.name].url.setting
        raise UserError(
            gettext(
                "{label}'s stream is switched off: TWITRANK_{setting} is empty.",
                label=LIVE_SOURCE.label,
                setting=setting,
            )
        )
    return enqueue(tasks.go_live, title=gettext_lazy("Go live"), key=JOB_KEY, user=user)


def go_live(progress: Progress) -> str:
    for number in range(progress.checkpoint.get("step", 0), len(STEPS)):
        progress.report(0, message=STEPS[number].title)
        progress.log(STEPS[number].run(progress))
        progress.checkpoint["step"] = number + 1
        progress.save_checkpoint()
    return gettext("The news page is live.")


def _find_outlets(progress: Progress) -> str:
    from ranking.front.golive.outlets import find_outlets  # it loads the mathematics, which a web process never needs

    with connections.connected(LIVE_SOURCE.name) as client:
        accounts = save_accounts(find_outlets(client))
    if not accounts:
        raise UserError(
            gettext(
                "{label} answered, but with no news account. Add some by handle under Platforms, Accounts.",
                label=LIVE_SOURCE.label,
            )
        )
    progress.checkpoint["fetches"] = [fetch.pk for fetch in fetch_timelines(accounts, POSTS_EACH)]
    return gettext("Found {count} news accounts on {label}.", count=len(accounts), label=LIVE_SOURCE.label)


def _collect_headlines(progress: Progress) -> str:
    from judging.feeds.poller import check

    for feed in add_presets([LANGUAGE]):
        try:
            check(feed)
        except UserError as error:  # experts can be chosen without headlines
            progress.log(f"{feed}: {error}")
    return gettext(
        "There are {count:,} headlines to choose experts by.", count=Headline.objects.filter(language=LANGUAGE).count()
    )


def _sample_ordinary_posts(progress: Progress) -> str:
    state = progress.checkpoint
    while (count := state.get("ordinary", 0)) < ORDINARY_POSTS and state.get("listens", 0) < MOST_LISTENS:
        progress.report(
            count, ORDINARY_POSTS, gettext("Listening to {label} for ordinary posts", label=LIVE_SOURCE.label)
        )
        try:
            state["ordinary"] = count + sample_posts(
                LIVE_SOURCE.name, [LANGUAGE], ORDINARY_POSTS - count, LISTEN_SECONDS
            )
        except RateLimited as error:
            raise RunAgain(error.until, str(error)) from None
        except Outage as error:
            state["failures"] = state.get("failures", 0) + 1
            if state["failures"] >= MOST_STREAM_FAILURES:
                raise
            pause = STREAM_BACKOFF.pause(state["failures"] - 1)
            raise RunAgain(timezone.now() + pause, gettext("{error} Trying again.", error=error)) from None
        state["listens"], state["failures"] = state.get("listens", 0) + 1, 0
        progress.save_checkpoint()
    return gettext("Sampled {count:,} ordinary posts.", count=count)


def _timeline_fetches(progress: Progress) -> QuerySet[Fetch]:
    return Fetch.objects.filter(pk__in=progress.checkpoint["fetches"])


def _await_timelines(progress: Progress) -> str:
    fetches = _timeline_fetches(progress)
    posts = fetches.aggregate(posts=Sum("brought", default=0))["posts"]
    if left := fetches.exclude(due_at=None).count():
        connection = Connection.of(LIVE_SOURCE.name)
        if connection.needs_admin:
            raise UserError(connection.status)
        if connection.outages >= MOST_OUTAGES and 3 * left <= fetches.count():
            return gettext(
                "Fetched {posts:,} posts from the news accounts. Timelines that keep failing: {left}.",
                posts=posts,
                left=left,
            )
        connections.wake(LIVE_SOURCE.name)
        held_up = f" {connection.status}" if connection.is_held_up else ""
        raise RunAgain(
            timezone.now() + WAIT,
            gettext(
                "{posts:,} posts so far, and {left} timelines to go.{held_up}", posts=posts, left=left, held_up=held_up
            ),
        )
    return gettext("Fetched {posts:,} posts from the news accounts.", posts=posts)


def _train(progress: Progress) -> str:
    from ranking.news.training.trainer import train

    return train(progress)


def _follow(progress: Progress) -> str:
    if not Expert.objects.filter(version__live=True, account__platform=LIVE_SOURCE.name).exists():
        # Training did not better the live model, which can score the outlets' posts all the same.
        for account in Account.objects.filter(pk__in=_timeline_fetches(progress).values("account")):
            follow_account(account, for_expert=True)
    allow_following_experts(LIVE_SOURCE.name, True)
    followed = Fetch.objects.filter(platform=LIVE_SOURCE.name, kind=Fetch.Kind.POLL, account__isnull=False)
    count = followed.exclude(due_at=None).count()
    return gettext("Following {count} accounts. Their new posts are scored as they come.", count=count)


STEPS = (
    GoLiveStep(gettext_lazy("Find news accounts on {label}", label=LIVE_SOURCE.label), _find_outlets),
    GoLiveStep(gettext_lazy("Collect headlines from news feeds"), _collect_headlines),
    GoLiveStep(
        gettext_lazy("Sample ordinary posts from {label}'s stream", label=LIVE_SOURCE.label), _sample_ordinary_posts
    ),
    GoLiveStep(gettext_lazy("Fetch the accounts' timelines"), _await_timelines),
    GoLiveStep(gettext_lazy("Choose the experts, and adapt the news model to them"), _train),
    GoLiveStep(gettext_lazy("Follow the experts"), _follow),
)
