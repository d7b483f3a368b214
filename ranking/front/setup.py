"""What an admin has done so far, and what comes next."""

from typing import NamedTuple

from django.utils.text import get_text_list

from judging.desk.models import Answer
from judging.feeds.models import Headline
from judging.queries.models import Query
from ranking.front.golive.steps import LIVE_SOURCE
from ranking.registry.kinds import NEWS, RANKER
from ranking.registry.models import ModelVersion
from twitrank.people.models import User
from twitrank.platforms.registry import all_platforms
from twitrank.posts.models import StoreState

_CONNECTABLE = get_text_list([platform.label for platform in all_platforms() if platform.api], "or")


class SetupStep(NamedTuple):
    done: bool
    title: str
    why: str
    links: dict[str, str]  # labels by URL name


def setup_steps(admin: User) -> dict[str, list[SetupStep]]:
    live = set(ModelVersion.objects.filter(live=True).values_list("kind", flat=True))
    return {
        "First": [
            SetupStep(
                admin.has_usable_password(),
                "Choose a password",
                "The link that signed you in worked once.",
                {"people:account": "Your account"},
            ),
            SetupStep(
                StoreState.current().posts > 0,
                "Bring in posts",
                f"Upload the files that you have, or connect {_CONNECTABLE}. News and search work from then on.",
                {"imports:list": "Upload files", "sources:overview": "Connect a platform"},
            ),
            SetupStep(
                User.objects.exclude(pk=admin.pk).exists(),
                "Invite your team",
                "Editors grade posts, and readers see the results. You can also do it all alone.",
                {"people:roster": "Invite by link"},
            ),
        ],
        "For better news": [
            SetupStep(
                Headline.objects.exists(),
                "Collect headlines",
                "They help to choose expert accounts, and suggest event queries.",
                {"feeds:list": "Add feeds"},
            ),
            SetupStep(
                NEWS.key in live,
                "Adapt the news model",
                "The starter model finds news already. Training adds what your outlets and editors can teach it.",
                {"registry:models": "Train", "golive:page": f"Fetch all that from {LIVE_SOURCE.label}"},
            ),
        ],
        "For better search": [
            SetupStep(
                Query.objects.exists(),
                "Add event queries",
                "Each is a few words about one event. Its candidates come from the stored posts.",
                {"queries:new": "Add a query"},
            ),
            SetupStep(
                Answer.objects.exists(),
                "Grade posts",
                "One key a post, from 0 to 3.",
                {"desk:start": "Open the desk"},
            ),
            SetupStep(
                RANKER.key in live,
                "Train the ranker",
                "It learns from the grades, and reports how it compares with newest first.",
                {"registry:models": "Train"},
            ),
        ],
    }
