"""Reads posts files of every known format into records. `read_posts` is the way in; nothing here knows Django."""

from twitrank.posts.formats.options import ReadOptions
from twitrank.posts.formats.reader import read_posts

__all__ = ["ReadOptions", "read_posts"]
