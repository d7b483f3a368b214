"""A fictional news day, built through the real import and the real training."""
