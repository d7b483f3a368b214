from itertools import count

from ranking.inbox.models import Item
from ranking.inbox.sending import Draft, send

_serial = count(1)


def send_alert(text="The river has flooded the old town", *, to=(), event=None, post=None, title="Floods", **options):
    item = Item(text=text, detail="River Watch, 3 sources", path="/news/events/7/", event=event, post=post)
    return send(Draft(f"alert {next(_serial)}", title, [item], destinations=to, **options))[0]
