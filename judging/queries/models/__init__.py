from judging.queries.models.candidate import Candidate
from judging.queries.models.query import Query
from judging.queries.models.suggestion import Suggestion

__all__ = ["Candidate", "Query", "Suggestion"]
