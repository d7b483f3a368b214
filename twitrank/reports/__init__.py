"""A report's tables and charts, and the files that take them into an article."""
