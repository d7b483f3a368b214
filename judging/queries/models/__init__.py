from judging.queries.models.candidate import Candidate
from judging.queries.models.query import Query

__all__ = ["Candidate", "Query"]
