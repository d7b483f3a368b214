"""Queries and judgments in and out: tables, TREC's files, Quepid's and Label Studio's, and collection folders."""

from judging.desk.exchange.collection import write_collection
from judging.desk.exchange.exporting import write_judgments, write_qrels, write_quepid, write_queries, write_topics
from judging.desk.exchange.importing import (
    DEFAULT_DEPTH,
    Imported,
    check_collection,
    import_collection,
    import_judgments,
    recognise,
)

__all__ = [
    "DEFAULT_DEPTH",
    "Imported",
    "check_collection",
    "import_collection",
    "import_judgments",
    "recognise",
    "write_collection",
    "write_judgments",
    "write_qrels",
    "write_quepid",
    "write_queries",
    "write_topics",
]
