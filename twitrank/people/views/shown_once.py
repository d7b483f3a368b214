"""Carries a new token or link over a redirect, so that reloading the page that shows it makes no second one."""

from typing import Any

from django.http import HttpRequest

from twitrank.core.encryption import decrypt, encrypt


def put(request: HttpRequest, name: str, value: Any) -> None:
    request.session[name] = encrypt(value)  # sessions are in the database


def take(request: HttpRequest, name: str) -> Any:
    """None if nothing waits under that name."""
    stored = request.session.pop(name, None)
    return stored and decrypt(stored)
