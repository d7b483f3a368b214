from ranking.news.models.answers import RATINGS, ImportanceRating, NewsLabel
from ranking.news.models.decisions import Action, Decision, DecisionPost, Scope
from ranking.news.models.edited import Assignment, EditedEvent, EditedStory, Membership
from ranking.news.models.events import Event, MergedEvent
from ranking.news.models.experts import Expert, ExpertChoice, ExpertSettings
from ranking.news.models.pipeline import DoubtfulPost, NewsState, PendingPost, UnscoredPost
from ranking.news.models.stories import FactCheck, MergedStory, Report, Story

__all__ = [
    "RATINGS",
    "Action",
    "Assignment",
    "Decision",
    "DecisionPost",
    "DoubtfulPost",
    "EditedEvent",
    "EditedStory",
    "Event",
    "Expert",
    "ExpertChoice",
    "ExpertSettings",
    "FactCheck",
    "ImportanceRating",
    "Membership",
    "MergedEvent",
    "MergedStory",
    "NewsLabel",
    "NewsState",
    "PendingPost",
    "Report",
    "Scope",
    "Story",
    "UnscoredPost",
]
