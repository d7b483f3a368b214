"""Finds the platforms' folders, and looks a platform up."""

import pkgutil
from collections.abc import Collection
from importlib import import_module

from twitrank import platforms
from twitrank.platforms.capabilities import Platform

_FOLDERS = [module.name for module in pkgutil.iter_modules(platforms.__path__) if module.ispkg]
_ENTRIES: list[Platform] = [import_module(f"{platforms.__name__}.{folder}").PLATFORM for folder in _FOLDERS]
_REGISTRY = {each.name: each for each in sorted(_ENTRIES, key=lambda each: (each.position, each.name))}
_OTHER_NAMES = {name: each.name for each in _ENTRIES for name in each.other_names}
_ID_RULES = {each.name: each.canonical_id for each in _ENTRIES if each.canonical_id}
_UNREGISTERED = Platform(name="", label="")

PLATFORMS = {name: platform.label for name, platform in _REGISTRY.items()}
APIS = {name: api for name in sorted(_REGISTRY) if (api := _REGISTRY[name].api)}
STREAM_APIS = {name: api.stream for name, api in APIS.items() if api.stream}


def all_platforms() -> Collection[Platform]:
    return _REGISTRY.values()


def platform_for(name: str) -> Platform:
    """A table may name any platform. One that has no folder has no capabilities."""
    return _REGISTRY.get(name, _UNREGISTERED)


def canonical_name(name: str) -> str:
    return _OTHER_NAMES.get(name, name)


def canonical_id(platform: str, post_id: str) -> str:
    """The one spelling under which the post is stored."""
    return _ID_RULES[platform](post_id) if platform in _ID_RULES else post_id


def id_spellings(post_id: str) -> set[str]:
    """All that the id may be stored as, where its platform is not known."""
    return {post_id, *(rule(post_id) for rule in _ID_RULES.values())}


def linked_posts(text: str) -> list[tuple[str, str]]:
    """The platform and id of each post whose address the text has."""
    return [
        (each.name, post_id) for each in all_platforms() if each.post_link for post_id in each.post_link.findall(text)
    ]
