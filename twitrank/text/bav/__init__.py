"""Behavior, Actor and Venue: the words of a post that say what was done, by whom, and where."""

from twitrank.text.bav.extraction import Bav, extract, find_terms
from twitrank.text.bav.terms import Role, Term

__all__ = ["Bav", "Role", "Term", "extract", "find_terms"]
