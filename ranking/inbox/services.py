"""The services that a destination may be on.

Apprise knows many more, and some of those run programs or write to this machine. Some of its options read files. So
only these schemes and options are taken.
"""

from dataclasses import dataclass

from twitrank.core.translation import gettext_lazy

# The second line is of those that change nothing here, since TwitRank words, times and retries its own messages.
_COMMON_OPTIONS = (
    "user pass password verify "
    "format overflow emojis tz store retry wait optional cto rto redirect image footer timestamp blocks mdv wrap"
)


@dataclass(frozen=True)
class Service:
    label: str
    plugin: str  # in apprise.plugins
    schemes: tuple[str, ...]
    options: str
    example: str
    takes_extras: bool = False  # Apprise's +header, -parameter and :field options

    def takes(self, option: str) -> bool:
        if option.startswith(("+", "-", ":")):
            return self.takes_extras
        return option in f"{_COMMON_OPTIONS} {self.options}".split()


SERVICES = {
    "slack": Service(
        "Slack", "slack.NotifySlack", ("slack",), "to token mode", "https://hooks.slack.com/services/T…/B…/…"
    ),
    "teams": Service(
        "Teams",
        "workflows.NotifyWorkflows",
        ("workflow", "workflows"),
        "id workflow sig signature api-version ver sp sv pa powerautomate route routeid",
        "workflows://HOST/WORKFLOW/SIGNATURE",
    ),
    "email": Service(
        gettext_lazy("E-mail"),
        "email.NotifyEmail",
        ("mailto", "mailtos"),
        "to cc bcc from name reply smtp mode",
        "mailtos://USER:PASSWORD@example.org?smtp=smtp.example.org&to=desk@example.org",
        takes_extras=True,
    ),
    "telegram": Service(
        "Telegram",
        "telegram.NotifyTelegram",
        ("tgram", "telegram"),
        "to topic thread silent preview detect",
        "tgram://BOT_TOKEN/CHAT_ID",
    ),
    "dingtalk": Service(
        gettext_lazy("DingTalk"),
        "dingtalk.NotifyDingTalk",
        ("dingtalk",),
        "to token secret",
        "dingtalk://SECRET@ACCESS_TOKEN",
    ),
    "feishu": Service(gettext_lazy("Feishu"), "feishu.NotifyFeishu", ("feishu",), "token", "feishu://TOKEN"),
    "lark": Service("Lark", "lark.NotifyLark", ("lark",), "token", "lark://TOKEN"),
    "webhook": Service(
        "Webhook", "custom_json.NotifyJSON", ("json", "jsons"), "method", "jsons://example.org/hook", takes_extras=True
    ),
    "form": Service(
        gettext_lazy("Webhook, as a form"),
        "custom_form.NotifyForm",
        ("form", "forms"),
        "method",
        "forms://example.org/hook",
        takes_extras=True,
    ),
}
