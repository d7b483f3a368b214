"""Queries and judgments in and out: tables, TREC's files, Quepid's and Label Studio's, and collection folders."""
