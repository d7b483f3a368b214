"""What a platform's folder declares. All but its name and label is optional.

Every process loads these entries with its settings, so an entry imports its client and readers only when asked.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from twitrank.core.translation import gettext_lazy
from twitrank.platforms.costs import Prices

if TYPE_CHECKING:
    from twitrank.platforms.client import Access, Client, PostStream, Subscription
    from twitrank.platforms.formats import Formats


@dataclass(frozen=True)
class Endpoint:
    setting: str  # its variable in the environment, after "TWITRANK_"
    default: str


@dataclass(frozen=True)
class KeyField:
    """A line of the form on the Platforms page. All but a server can also be given as TWITRANK_<PLATFORM>_<NAME>."""

    name: str
    label: str
    help_text: str = ""
    required: bool = False
    kind: Literal["secret", "handle", "server"] = "secret"


@dataclass(frozen=True)
class TermsOfUse:
    points: Mapping[str, str]  # by heading
    note: str


@dataclass(frozen=True)
class StreamApi:
    """A stream of every new and deleted post, which needs no key."""

    url: Endpoint
    open: Callable[["Subscription"], AbstractContextManager["PostStream"]]
    account_id_prefix: str = ""  # of the ids by which it can be asked for accounts
    author_of: Callable[[str], str] = lambda post_id: ""  # the account's id, where a post's id holds it


@dataclass(frozen=True)
class Api:
    url: Endpoint
    client: Callable[["Access"], "Client"]
    login_url: Endpoint | None = None  # where the keys go, if not to `url`
    key_fields: Sequence[KeyField] = ()
    keys_needed_for: Literal["nothing", "search", "everything"] = "nothing"
    prices: Prices | None = None  # if it costs money; the settings can replace them
    stream: StreamApi | None = None

    # For the Platforms page.
    help_text: str = ""
    add_keys_label: str = gettext_lazy("Add a key")
    replace_keys_label: str = gettext_lazy("Replace the key")
    terms: TermsOfUse | None = None

    @property
    def endpoints(self) -> list[Endpoint]:
        return [each for each in (self.url, self.login_url, self.stream.url if self.stream else None) if each]

    @property
    def takes_server(self) -> bool:
        """Whether an admin chooses the server that answers every request."""
        return not self.login_url and any(field.kind == "server" for field in self.key_fields)


@dataclass(frozen=True)
class Platform:
    name: str  # as posts store it
    label: str
    other_names: Sequence[str] = ()  # as tables spell it, in lower case and without punctuation
    position: int = 1  # in menus, and in the order in which formats are tried; equals go by name

    # Each address is empty where the id is not one that the platform gave.
    post_address: Callable[[str], str] = lambda post_id: ""
    account_address: Callable[[str, str], str] = lambda handle, account_id: ""
    post_link: re.Pattern[str] | None = None  # finds its posts' addresses in a text; the one group is the id

    canonical_id: Callable[[str], str] | None = None  # if it has two spellings for a post's id
    other_id: Callable[[str, str, str], str] | None = None  # of a post, given its author's handle and id, or ""
    time_of_id: Callable[[str], datetime | None] = lambda post_id: None
    handle_proves_identity: Callable[[str], bool] | None = None  # as a badge does; is given lower case
    reposts_are_comments: bool = False  # the reposter's words come first, and the original's last, if at all

    formats: Callable[[], "Formats"] | None = None
    formats_help: str = ""  # for the Files page
    api: Api | None = None
