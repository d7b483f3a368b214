"""How records become rows, for `store`, and for undo and erasure, which write the same rows again."""
