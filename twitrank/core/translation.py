"""Messages in the reader's language.

Django's catalogs do the translating. They are plugged in when it starts, so that code which knows nothing of Django
can word its messages too. The functions have the names that `makemessages` looks for.
"""

from collections.abc import Callable
from functools import partial
from gettext import NullTranslations
from typing import Any, Protocol


class Catalog(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...

    def pgettext(self, context: str, message: str, /) -> str: ...


_catalog: Catalog = NullTranslations()


def use_catalog(catalog: Catalog) -> None:
    global _catalog
    _catalog = catalog


def gettext(message: str, /, **values: Any) -> str:
    """The message in the active language, with `values` in its {fields}."""
    translated = _catalog.gettext(message)
    return translated.format(**values) if values else translated


def ngettext(singular: str, plural: str, count: int, /, **values: Any) -> str:
    """The form that fits `count`, which fills the field {count}."""
    return _catalog.ngettext(singular, plural, count).format(count=count, **values)


def pgettext(context: str, message: str, /) -> str:
    """For a word that has another meaning elsewhere."""
    return _catalog.pgettext(context, message)


class LazyText(str):
    """English as a key, in JSON and in the database. Printed or formatted, it is in the active language."""

    in_active_language: Callable[[], str]

    def __str__(self) -> str:
        return self.in_active_language()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def format(self, *args: object, **kwargs: object) -> str:
        return str(self).format(*args, **kwargs)


def gettext_lazy(message: str, /, **values: Any) -> str:
    """For text that is made before its reader is known: a constant, or a title that is stored."""
    text = LazyText(message.format(**values) if values else message)
    text.in_active_language = partial(gettext, message, **values)
    return text


def ngettext_lazy(singular: str, plural: str, /) -> Callable[[int], str]:
    return partial(ngettext, singular, plural)
