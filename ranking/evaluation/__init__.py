"""One project measured alone, with no model saved: `evaluate` and its page."""
