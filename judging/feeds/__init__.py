"""News feeds: reading them, and polling them on a schedule."""
