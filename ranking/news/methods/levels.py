"""How far an account's posts usually spread, and what is usual on each platform. Levels are log(1 + value)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ranking.learning.model_format import Saved
from ranking.news.methods.posts import Posts

LEAST_WIDTH = 0.1
_RECENT = 500
_PRIOR_POSTS = 2  # an account's own level outweighs what its followers suggest after this many posts
_FEWEST_TO_REMEMBER = 3
_OUTLET_QUANTILE = 0.9  # stands for the outlets on a platform that has none
_ANY_PLATFORM = "*"


@dataclass
class Levels:
    accounts: dict[str, float]
    typical: dict[str, float]  # by platform: the level of its news outlets
    intercepts: dict[str, float]  # by platform: level = intercept + slope * log(1 + followers)
    slope: float
    width: float  # the standard deviation of the news posts around their platform's typical level

    @classmethod
    def fit(cls, news: Posts, ordinary: Posts, *, by_platform: bool) -> Self:
        """Spread means something else on every platform; ratings mean the same on all."""
        posts = Posts.join([news, ordinary])
        recent = [rows[-_RECENT:] for rows in posts.timelines.values()]
        last, counts = posts[np.array([rows[-1] for rows in recent])], np.array([len(rows) for rows in recent])
        logs, audiences = np.log1p(posts.values), _audiences(last)
        means = np.array([logs[rows].mean() for rows in recent])
        is_outlet = np.array([account in news.timelines for account in last.accounts])

        groups = {_ANY_PLATFORM: np.ones(len(last), bool)}
        if by_platform:
            groups |= {platform: last.platforms == platform for platform in set(last.platforms)}
        typical = {platform: _typical(means[on], is_outlet[on]) for platform, on in groups.items()}
        # Accounts seen once or twice mostly come from streams, whose counts of 0 say nothing of their reach.
        slope, intercepts = _fit_audience(groups, np.where(counts >= _FEWEST_TO_REMEMBER, audiences, np.nan), means)
        levels = cls({}, typical, intercepts, slope, 1.0)
        around_typical = np.log1p(news.values) - levels.of_platforms(news)
        levels.width = max(float(around_typical.std()), LEAST_WIDTH)
        shrunk = (counts * means + _PRIOR_POSTS * levels.of_authors(last)) / (counts + _PRIOR_POSTS)
        levels.accounts = {
            account: round(level, 3)
            for account, level, count in zip(last.accounts, shrunk.tolist(), counts, strict=True)
            if count >= _FEWEST_TO_REMEMBER and (account or account in news.timelines)
        }
        return levels

    def of_platforms(self, posts: Posts) -> np.ndarray:
        return _by_platform(self.typical, posts)

    def of_authors(self, posts: Posts) -> np.ndarray:
        """A stranger's level follows their followers. Without those, it lies somewhat below the outlets'."""
        guessed = _by_platform(self.intercepts, posts) + self.slope * _audiences(posts)
        guessed = np.where(np.isnan(guessed), self.of_platforms(posts) - self.width, guessed)
        known = np.array([self.accounts.get(account) for account in posts.accounts], float)
        return np.where(np.isnan(known), guessed, known)

    def save(self) -> Saved:
        return {
            "accounts": self.accounts,
            "typical": self.typical,
            "intercepts": self.intercepts,
            "slope": self.slope,
            "width": self.width,
        }

    @classmethod
    def load(cls, saved: Saved) -> Self:
        return cls(saved["accounts"], saved["typical"], saved["intercepts"], saved["slope"], saved["width"])


def _typical(means: np.ndarray, is_outlet: np.ndarray) -> float:
    return float(np.median(means[is_outlet]) if is_outlet.any() else np.quantile(means, _OUTLET_QUANTILE))


def _audiences(posts: Posts) -> np.ndarray:
    return np.log1p(np.maximum(posts.followers, 0))


def _by_platform(table: dict[str, float], posts: Posts) -> np.ndarray:
    default = table.get(_ANY_PLATFORM)
    return np.array([table.get(platform, default) for platform in posts.platforms], float)


def _fit_audience(
    groups: dict[str, np.ndarray], audiences: np.ndarray, means: np.ndarray
) -> tuple[float, dict[str, float]]:
    """One slope, and a line for each platform that keeps closest to large accounts, where news comes from."""
    groups = {platform: known for platform, on in groups.items() if (known := on & np.isfinite(audiences)).any()}
    parts = [on for platform, on in groups.items() if platform != _ANY_PLATFORM or len(groups) == 1]
    covariance = sum((audiences[on] - audiences[on].mean()) @ (means[on] - means[on].mean()) for on in parts)
    variance = sum(audiences[on].var() * on.sum() for on in parts)
    slope = max(float(covariance / (variance + 1)), 0.0)
    residuals = means - slope * audiences
    return slope, {
        platform: float(np.average(residuals[on], weights=1 + audiences[on] ** 2)) for platform, on in groups.items()
    }
