from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.forms import model_to_dict

from ranking.beats.forms import BeatForm
from ranking.beats.models import Beat
from ranking.beats.summary import describe
from ranking.inbox.destinations import add_destination
from twitrank.core import commands
from twitrank.core.errors import UserError
from twitrank.text.languages import LANGUAGES

_LISTS = {
    "--words": ("words", "W", "A post must have all of these words. Commas separate alternatives."),
    "--place": ("places", "P", 'A country, region or town, such as "Kent, England". A region takes in its towns.'),
    "--account": ("accounts", "HANDLE", "Only posts by this account."),
    "--exclude": ("exclusions", "W", "Posts with this word or phrase, or by this @account, do not count."),
    "--notify": ("notify", "URL", "Also send its alerts to this Apprise address."),
}


class Command(commands.Command):
    help = "Add, list or remove shared beats, which alert of the news on some words or places."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Add a shared beat with the default alerts. Options may be repeated.")
        add.add_argument("name")
        for option, (field, value, text) in _LISTS.items():
            add.add_argument(option, dest=field, metavar=value, action="append", default=[], help=text)
        add.add_argument("--language", choices=LANGUAGES, default="")
        actions.add_parser("list", help="Print each shared beat's number, name, rules and destinations.")
        actions.add_parser("remove", help="Remove a shared beat, by its name or number.").add_argument("name")

    def handle(self, *args: Any, action: str, name: str = "", **options: Any) -> None:
        if action == "add":
            self._add(name, options)
        elif action == "remove":
            beat = self._find(name)
            beat.delete()
            self.progress.log(f"Removed the beat “{beat}”.")
        else:
            for beat in Beat.objects.filter(shared=True).prefetch_related("destinations"):
                destinations = ", ".join(map(str, beat.destinations.all()))
                self.stdout.write(f"{beat.pk}\t{beat}\t{_in_a_line(beat)}\t{destinations}")

    def _add(self, name: str, options: dict[str, Any]) -> None:
        beat = Beat(shared=True)
        lists = {field: "\n".join(options[field]) for field, *_ in _LISTS.values() if field != "notify"}
        given = model_to_dict(beat) | lists | {"name": name, "language": options["language"], "alerts": True}
        form = BeatForm(given, instance=beat, person=None)
        if not form.is_valid():
            causes = (f"{form[field].label}: {cause}" for field, causes in form.errors.items() for cause in causes)
            raise UserError(" ".join(causes))
        with transaction.atomic():
            destinations = list(map(add_destination, options["notify"]))
            form.save().destinations.set(destinations)
        self.progress.log(f"Added beat {beat.pk}, “{beat}”. {_in_a_line(beat)}")
        for place in beat.rules.unlisted:
            self.progress.log(f"{place.name} is not in the list of places, so only posts that name it will count.")

    def _find(self, name: str) -> Beat:
        if beat := Beat.objects.filter(shared=True).called(name):
            return beat
        raise UserError(f"No shared beat is called {name!r}. `twitrank beat list` shows them.")


def _in_a_line(beat: Beat) -> str:
    return " ".join(f"{heading}: {'; '.join(entries)}." for heading, entries in describe(beat)) or "All the news."
