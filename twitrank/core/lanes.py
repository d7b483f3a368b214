"""Which of the web server's threads answer a view, so that one kind of request never queues behind another."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


class Lane(Enum):
    PAGES = auto()
    GRADES = auto()
    SEARCHES = auto()
    WAITING = auto()  # for a slow reader or another host: each request has a thread of its own


def lane(chosen: Lane) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        view.lane = chosen  # type: ignore[attr-defined]
        return view

    return decorate


def lane_of(view: Callable[..., Any]) -> Lane:
    return getattr(view, "lane", Lane.PAGES)
