"""Reads a destination's address with Apprise. No message here repeats any of it, since it is a secret."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from django.utils.module_loading import import_string
from django.views.decorators.debug import sensitive_variables

from ranking.inbox.services import SERVICES
from twitrank.core.errors import UserError
from twitrank.core.translation import gettext
from twitrank.text.unicode import clean_text

logging.getLogger("apprise").disabled = True  # its lines quote addresses and tokens

LONGEST_ADDRESS = 2000
_LONGEST_QUOTE = 200
# Webhooks as these services give them out. Apprise reads those of the other services itself.
_OWN_FORMS = {
    r"https://open\.feishu\.cn/open-apis/bot/v2/hook/([\w-]+)/?": r"feishu://\1",
    r"https://oapi\.dingtalk\.com/robot/send\?access_token=(\w+)(?:&(secret=\w+))?": r"dingtalk://\1?\2",
}


@dataclass(frozen=True)
class Target:
    service: str
    plugin: Any = field(repr=False)  # Apprise's, ready to send
    url: str = field(repr=False)

    @property
    def is_webhook(self) -> bool:
        return self.service in ("webhook", "form")

    @property
    def own_server(self) -> str:
        """The server that the address names. Empty where the service has only its own."""
        if self.service == "email":
            return self.plugin.smtp_host
        return self.plugin.host if self.is_webhook or self.service == "teams" else ""

    def quote(self, reply: str) -> str:
        """What a server said, in one short line, without any part of the address that it may have repeated."""
        reply = " ".join(clean_text(reply[:2000]).split())
        parts = {*re.findall(r"[\w.-]{6,}", unquote(self.url.partition("://")[2])), self.plugin.password}
        for secret in sorted(filter(None, parts - {self.own_server}), key=len, reverse=True):
            reply = reply.replace(secret, "[hidden]")
        return reply[:_LONGEST_QUOTE]


@sensitive_variables()
def read_address(url: str) -> Target:
    """Connects to nothing, and opens no file."""
    url = url.strip()
    if len(url) > LONGEST_ADDRESS or not url.isprintable():
        raise UserError(
            gettext(
                "An address is one line of at most {longest_address:,} characters.", longest_address=LONGEST_ADDRESS
            )
        )
    name, arguments = _parse(url)
    service = SERVICES[name]
    for option in arguments.get("qsd", {}):
        if not service.takes(option):
            shown = f"“{option}”" if re.fullmatch(r"[a-z_-]{1,12}", option) else gettext("that it has")
            raise UserError(
                gettext("An address for {label} cannot have the option {shown}.", label=service.label, shown=shown)
            )
    try:
        plugin = _plugin_class(name)(**arguments)
    except (TypeError, ValueError):
        raise _malformed(name) from None
    if plugin.port is not None and not 0 < plugin.port < 2**16:
        raise _malformed(name)
    if name in ("email", "telegram") and (not plugin.targets or getattr(plugin, "invalid_targets", None)):
        raise UserError(
            gettext("This address lacks a valid recipient. It should look like {example}", example=service.example)
        )
    return Target(name, plugin, url)


@sensitive_variables()
def _parse(url: str) -> tuple[str, dict[str, Any]]:
    for pattern, replacement in _OWN_FORMS.items():
        if found := re.fullmatch(pattern, url):
            url = found.expand(replacement)
    scheme = url.partition("://")[0].lower()
    for name, service in SERVICES.items():
        if scheme in service.schemes:
            if arguments := _plugin_class(name).parse_url(url):
                return name, arguments
            raise _malformed(name)
        if scheme == "https" and (arguments := _plugin_class(name).parse_native_url(url)):
            return name, arguments
    if scheme == "msteams":
        raise UserError(gettext("For Teams, make a webhook with its Workflows app, and paste that."))
    if scheme in ("http", "https"):
        raise UserError(gettext("For a webhook, write jsons:// in place of https://, or json:// in place of http://."))
    schemes = ", ".join(f"{service.schemes[-1]}://" for service in SERVICES.values())
    raise UserError(gettext("TwitRank does not send to this kind of address. It takes {schemes}", schemes=schemes))


def _plugin_class(name: str) -> Any:
    return import_string(f"apprise.plugins.{SERVICES[name].plugin}")


def _malformed(name: str) -> UserError:
    service = SERVICES[name]
    return UserError(
        gettext(
            "This is not a whole address for {label}. It should look like {example}",
            label=service.label,
            example=service.example,
        )
    )
