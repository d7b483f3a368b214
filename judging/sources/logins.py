"""A platform's keys and the server that they are for, from the environment or as an admin saved them."""

import hashlib
import json
from dataclasses import dataclass, field

from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from judging.sources.models import Connection, PlatformKey
from twitrank.core.encryption import decrypt, encrypt
from twitrank.platforms.capabilities import Endpoint
from twitrank.platforms.registry import APIS


@dataclass(frozen=True)
class Login:
    platform: str
    server: str
    keys: dict[str, str] = field(repr=False)

    def tokens(self) -> dict[str, str]:
        """Those of the last session that these keys opened on this server."""
        saved = PlatformKey.objects.filter(pk=self.platform, tokens_for=self._digest()).exclude(tokens="").first()
        return decrypt(saved.tokens) if saved else {}

    def keep_tokens(self, tokens: dict[str, str]) -> None:
        session = {"tokens": encrypt(tokens), "tokens_for": self._digest()}
        PlatformKey.objects.update_or_create(platform=self.platform, defaults=session)

    def _digest(self) -> str:
        identity = json.dumps([settings.SECRET_KEY, self.server, self.keys], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()


class TrialLogin(Login):
    """Keys that are not saved yet. They leave the saved ones' session alone."""

    def tokens(self) -> dict[str, str]:
        return {}

    def keep_tokens(self, tokens: dict[str, str]) -> None:
        pass


def address_of(endpoint: Endpoint) -> str:
    """Empty where the settings switch it off."""
    return getattr(settings, endpoint.setting)


def is_set_by_environment(platform: str) -> bool:
    return bool(settings.PLATFORM_KEYS.get(platform))


def has_keys(platform: str) -> bool:
    return is_set_by_environment(platform) or _saved(platform) is not None


def server_of(platform: str) -> str:
    return _server_for(platform, _saved(platform))


def read_login(platform: str) -> Login:
    """The keys and their server are read together. Raises Undecryptable."""
    if is_set_by_environment(platform):
        return Login(platform, _server_for(platform, None), settings.PLATFORM_KEYS[platform])
    saved = _saved(platform)
    return Login(platform, _server_for(platform, saved), decrypt(saved.keys) if saved else {})


@sensitive_variables()
def replace_login(platform: str, keys: dict[str, str], server: str) -> None:
    PlatformKey.objects.filter(pk=platform).delete()
    if given := {name: value for name, value in keys.items() if value}:
        PlatformKey.objects.create(platform=platform, keys=encrypt(given), server=server)


def _saved(platform: str) -> PlatformKey | None:
    return PlatformKey.objects.filter(pk=platform).exclude(keys="").first()


def _server_for(platform: str, saved: PlatformKey | None) -> str:
    """Keys from the environment never go to a server typed into a page."""
    api = APIS[platform]
    default = address_of(api.login_url or api.url)
    if is_set_by_environment(platform):
        return default
    return (saved or Connection.of(platform)).server or default
