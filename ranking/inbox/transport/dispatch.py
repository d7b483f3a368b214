"""Words a letter for its service, and sends it."""

from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_variables

from ranking.inbox.addresses import Target
from ranking.inbox.transport import mail, web
from ranking.inbox.transport.wording import Letter, for_slack, for_telegram, inert, teams_card

TIME_LIMIT = 10.0  # seconds to connect, and again for a reply
# Telegram takes 4,096 characters. Teams, DingTalk and Feishu take 20 kB or more, which is fewer in Chinese.
_CHAT_LENGTH = 3000


@sensitive_variables()
def transmit(target: Target, letter: Letter, key: str, reached: set[str]) -> None:
    """Raises Undelivered. Recipients whose digests are in `reached` are skipped, and those who get it are added."""
    plugin = target.plugin
    # Apprise's plugins ask and tell these for each recipient, but it remembers the answers for one call only.
    plugin.is_delivered = lambda recipient, **_: _digest(recipient) in reached
    plugin.mark_delivered = lambda recipient, **_: reached.add(_digest(recipient))
    plugin.include_image = plugin.include_footer = False  # Apprise's own logo and name
    if target.service == "email":
        return mail.post(target, letter.subject, letter.body(), TIME_LIMIT)
    if target.is_webhook:
        plugin.headers["Idempotency-Key"] = _digest(key)
    else:
        letter = letter.within(_CHAT_LENGTH)

    title, body = inert(letter.title), letter.body(inert)
    if target.service == "slack":
        plugin.use_blocks, body = False, letter.body(for_slack)  # a block of plain text would have no links
    elif target.service == "telegram":
        body = f"<b>{for_telegram(letter.title)}</b>\n{letter.body(for_telegram)}"
    elif target.service == "teams":
        plugin.gen_payload = lambda **_: teams_card(letter)
    return web.post(target, title, body, TIME_LIMIT)


def _digest(value: object) -> str:
    return salted_hmac("twitrank deliveries", repr(value), algorithm="sha256").hexdigest()[:32]
