"""A fictional news day, built through the real import and the real training."""

from ranking.front.demo.builder import build

__all__ = ["build"]
