from judging.queries.models.candidate import Candidate
from judging.queries.models.feed import Feed
from judging.queries.models.headline import Headline, Suggestion
from judging.queries.models.query import Query

__all__ = ["Candidate", "Feed", "Headline", "Query", "Suggestion"]
