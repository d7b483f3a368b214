from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ranking.inbox.destinations import add_destination, remove_destination, replace_address
from ranking.inbox.forms import AddressForm, DestinationForm
from ranking.inbox.models import Address, DeliveryState, Destination
from ranking.inbox.sending import send_again
from ranking.inbox.services import SERVICES
from ranking.inbox.withholding import shown_items
from twitrank.core.errors import UserError
from twitrank.core.lanes import Lane, lane
from twitrank.core.plurals import counted
from twitrank.core.translation import gettext
from twitrank.people.access import Role, requires

_PAGE_SIZE = 50
_DESTINATIONS = Destination.objects.select_related("person").annotate(
    has_address=Exists(Address.objects.filter(key=OuterRef("address_key"))),
    waiting=Count("deliveries", filter=Q(deliveries__state=DeliveryState.WAITING)),
    failed=Count("deliveries", filter=Q(deliveries__state=DeliveryState.FAILED)),
)


@lane(Lane.WAITING)
@requires(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
def destinations(request: HttpRequest) -> HttpResponse:
    form = DestinationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        given = form.cleaned_data
        try:
            _test(request, add_destination(given["address"], given["name"], person=given["person"]))
            return redirect("inbox:destinations")
        except UserError as error:
            form.add_error(None, str(error))
    context = {"destinations": _DESTINATIONS.order_by("name"), "form": form, "services": SERVICES.values()}
    return render(request, "inbox/destinations.html", context, status=400 if form.errors else 200)


@requires(Role.ADMIN)
@require_safe
def destination_page(request: HttpRequest, destination_id: int) -> HttpResponse:
    return _page(request, destination_id, AddressForm())


@lane(Lane.WAITING)
@requires(Role.ADMIN)
@require_POST
@sensitive_post_parameters()
def change_address(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination, form = get_object_or_404(Destination, pk=destination_id), AddressForm(request.POST)
    if form.is_valid():
        try:
            replace_address(destination, form.cleaned_data["address"])
            _test(request, destination)
            return redirect(destination)
        except UserError as error:
            form.add_error(None, gettext("{error} Nothing was changed.", error=error))
    return _page(request, destination_id, form)


@lane(Lane.WAITING)
@requires(Role.ADMIN)
@require_POST
def test(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=destination_id)
    _test(request, destination)
    return redirect("inbox:destinations" if "from_list" in request.POST else destination)


@requires(Role.ADMIN)
@require_POST
def resend(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=destination_id)
    messages.success(
        request, gettext("{messages} will be sent again.", messages=counted(send_again(destination), "message"))
    )
    return redirect(destination)


@requires(Role.ADMIN)
@require_POST
def remove(request: HttpRequest, destination_id: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=destination_id)
    remove_destination(destination)
    messages.success(
        request, gettext("“{destination}” is removed, and its address is forgotten.", destination=destination)
    )
    return redirect("inbox:destinations")


def _test(request: HttpRequest, destination: Destination) -> None:
    from ranking.inbox.delivery import send_test  # which loads Apprise

    try:
        send_test(destination)
    except UserError as error:
        messages.error(
            request, gettext("The test did not reach “{destination}”. {error}", destination=destination, error=error)
        )
    else:
        messages.success(request, gettext("A test was sent to “{destination}”.", destination=destination))


def _page(request: HttpRequest, destination_id: int, form: AddressForm) -> HttpResponse:
    destination = get_object_or_404(_DESTINATIONS, pk=destination_id)
    deliveries = destination.deliveries.select_related("message").order_by("-pk")
    deliveries = deliveries.prefetch_related(Prefetch("message__items", shown_items(), "shown"))
    page = Paginator(deliveries, _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"destination": destination, "page": page, "form": form}
    return render(request, "inbox/destination.html", context, status=400 if form.errors else 200)
