"""What an admin has done so far, and what comes next."""

from typing import NamedTuple

from django.utils.text import get_text_list

from judging.desk.models import Answer
from judging.feeds.models import Headline
from judging.queries.models import Query
from ranking.front.golive.steps import LIVE_SOURCE
from ranking.registry.kinds import NEWS, RANKER
from ranking.registry.models import ModelVersion
from twitrank.core.translation import gettext
from twitrank.people.models import User
from twitrank.platforms.registry import all_platforms
from twitrank.posts.models import StoreState

_CONNECTABLE = [platform.label for platform in all_platforms() if platform.api]


class SetupStep(NamedTuple):
    done: bool
    title: str
    why: str
    links: dict[str, str]  # labels by URL name


def setup_steps(admin: User) -> dict[str, list[SetupStep]]:
    live = set(ModelVersion.objects.filter(live=True).values_list("kind", flat=True))
    return {
        gettext("First"): [
            SetupStep(
                admin.has_usable_password(),
                gettext("Choose a password"),
                gettext("The link that signed you in worked once."),
                {"people:account": gettext("Your account")},
            ),
            SetupStep(
                StoreState.current().posts > 0,
                gettext("Bring in posts"),
                gettext(
                    "Upload the files that you have, or connect {connectable}. News and search work from then on.",
                    connectable=get_text_list([*_CONNECTABLE], gettext("or")),
                ),
                {"imports:list": gettext("Upload files"), "sources:overview": gettext("Connect a platform")},
            ),
            SetupStep(
                User.objects.exclude(pk=admin.pk).exists(),
                gettext("Invite your team"),
                gettext("Editors grade posts, and readers see the results. You can also do it all alone."),
                {"people:roster": gettext("Invite by link")},
            ),
        ],
        gettext("For better news"): [
            SetupStep(
                Headline.objects.exists(),
                gettext("Collect headlines"),
                gettext("They help to choose expert accounts, and suggest event queries."),
                {"feeds:list": gettext("Add feeds")},
            ),
            SetupStep(
                NEWS.key in live,
                gettext("Adapt the news model"),
                gettext(
                    "The starter model finds news already. Training adds what your outlets and editors can teach it."
                ),
                {
                    "registry:models": gettext("Train"),
                    "golive:page": gettext("Fetch all that from {label}", label=LIVE_SOURCE.label),
                },
            ),
        ],
        gettext("For better search"): [
            SetupStep(
                Query.objects.exists(),
                gettext("Add event queries"),
                gettext("Each is a few words about one event. Its candidates come from the stored posts."),
                {"queries:new": gettext("Add a query")},
            ),
            SetupStep(
                Answer.objects.exists(),
                gettext("Grade posts"),
                gettext("One key a post, from 0 to 3."),
                {"desk:start": gettext("Open the desk")},
            ),
            SetupStep(
                RANKER.key in live,
                gettext("Train the ranker"),
                gettext("It learns from the grades, and reports how it compares with newest first."),
                {"registry:models": gettext("Train")},
            ),
        ],
    }
