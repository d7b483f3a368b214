from typing import Any

from django.http import HttpRequest

from twitrank.text.unicode import normalize


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Names ignore letter case, so the count of failed sign-ins must too."""
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return normalize("NFKC", str(name)).replace("\x00", "").strip().casefold()[:150]
