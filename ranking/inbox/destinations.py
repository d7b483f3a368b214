"""Adding, changing and removing destinations."""

from itertools import chain, count

from django.conf import settings
from django.db import IntegrityError, transaction
from django.views.decorators.debug import sensitive_variables

from ranking.inbox.addresses import Target, read_address
from ranking.inbox.models import LONGEST_NAME, Address, Destination
from ranking.inbox.services import SERVICES
from twitrank.core.encryption import Undecryptable, decrypt, encrypt
from twitrank.core.errors import UserError
from twitrank.core.http import Refused, Unreachable, route_to
from twitrank.core.translation import gettext
from twitrank.people.models import User


@sensitive_variables()
def add_destination(url: str, name: str = "", *, person: User | None = None) -> Destination:
    """Raises UserError with the cause. With no name it is called after its service, or is the one that has this URL."""
    target = _checked(url)
    if not name and (same := _destination_at(url)):
        return same
    if len(name) > LONGEST_NAME:
        raise UserError(
            gettext("A destination’s name may have {longest_name} characters at most.", longest_name=LONGEST_NAME)
        )
    name = name or _free_name(SERVICES[target.service].label)
    try:
        with transaction.atomic():
            destination = Destination.objects.create(name=name, service=target.service, person=person)
            Address.objects.create(key=destination.address_key, url=encrypt(url.strip()))
    except IntegrityError:
        raise UserError(gettext("There is already a destination called “{name}”.", name=name)) from None
    return destination


@sensitive_variables()
def replace_address(destination: Destination, url: str) -> None:
    service = _checked(url).service
    with transaction.atomic():
        Address.objects.update_or_create(key=destination.address_key, defaults={"url": encrypt(url.strip())})
        Destination.objects.filter(pk=destination.pk).update(service=service, works=None, status="", status_at=None)


@transaction.atomic
def remove_destination(destination: Destination) -> None:
    Address.objects.filter(key=destination.address_key).delete()
    destination.delete()


@sensitive_variables()
def target_of(destination: Destination) -> Target:
    address = Address.objects.filter(key=destination.address_key).first()
    if address is None:
        raise UserError(gettext("Its address is not on this site, since backups hold no secrets. Enter it again."))
    try:
        return read_address(decrypt(address.url))
    except Undecryptable as error:
        raise UserError(gettext("Its address cannot be read. {error}", error=error)) from None


@sensitive_variables()
def _checked(url: str) -> Target:
    """A private address is refused at once, for the admin's sake. What protects the site is the check on sending."""
    target = read_address(url)
    if target.own_server:
        try:
            route_to(f"https://{target.own_server}", allow_private=settings.ALLOW_PRIVATE_ADDRESSES)
        except Unreachable:
            pass  # its name may be found later
        except Refused as error:
            raise UserError(str(error)) from None
    return target


@sensitive_variables()
def _destination_at(url: str) -> Destination | None:
    for address in Address.objects.filter(key__in=Destination.objects.filter(person=None).values("address_key")):
        try:
            if decrypt(address.url) == url.strip():
                return Destination.objects.get(address_key=address.key)
        except Undecryptable:
            continue
    return None


def _free_name(label: str) -> str:
    taken = set(Destination.objects.values_list("name", flat=True))
    return next(name for name in chain([label], (f"{label} {number}" for number in count(2))) if name not in taken)
