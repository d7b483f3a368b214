"""Bytes to rows: archives, encodings, tables, JSON, dates and counts. Nothing here knows Django, or what a post is."""
