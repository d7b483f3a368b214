from ranking.news.models.experts import *  # noqa: F403
from ranking.news.models.marks import RATINGS, ImportanceRating, NewsMark
from ranking.news.models.pipeline import DoubtfulPost, NewsState, PendingPost, UnscoredPost
from ranking.news.models.stories import MergedStory, Report, Standing, Story

__all__ = [
    "RATINGS",
    "DoubtfulPost",
    "ImportanceRating",
    "MergedStory",
    "NewsMark",
    "NewsState",
    "PendingPost",
    "Report",
    "Standing",
    "Story",
    "UnscoredPost",
]
