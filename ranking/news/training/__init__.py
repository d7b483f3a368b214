"""Training the news models from what is stored. Web processes import this package, so its heavy parts load late."""

from collections.abc import Sequence

from twitrank.core.progress import Progress


def train(progress: Progress, method: str = "default", experts: Sequence[str] = ()) -> str:
    """Select experts, train each language apart, and make the result live. `experts` are handles to pin first."""
    from ranking.news.training.run import train_and_go_live

    return train_and_go_live(progress, method, experts)
