"""Secrets that must be read back, stored under a key derived from SECRET_KEY, which is not in the database."""

import base64
import json
from typing import TYPE_CHECKING, Any

from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_variables

from twitrank.core.errors import UserError
from twitrank.core.translation import gettext

if TYPE_CHECKING:
    from cryptography.fernet import Fernet


class Undecryptable(UserError):
    """The secret key has been lost or changed, or is not the same for all of the site's processes."""


@sensitive_variables()
def encrypt(value: Any) -> str:
    """`value` is anything that JSON can hold."""
    return _cipher().encrypt(json.dumps(value).encode()).decode()


@sensitive_variables()
def decrypt(stored: str) -> Any:
    from cryptography.fernet import InvalidToken

    try:
        return json.loads(_cipher().decrypt(stored.encode()))
    except InvalidToken:
        raise Undecryptable(
            gettext(
                "It was saved under another secret key (TWITRANK_SECRET_KEY, or secret-key in the data folder)."
                " Give every process that key, or enter it again."
            )
        ) from None


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet  # a site with no secret never loads it

    key = salted_hmac("twitrank stored secrets", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
