"""Texts as sparse matrices: SciPy's for the news model, and `terms` for the ranker, which runs in web processes."""
