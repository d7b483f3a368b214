from twitrank.core.translation import gettext
from twitrank.people.models import User


class RevokeOnChange:
    """A new password ends its owner's tokens and links. Django tells the validators of one, however it is set."""

    def validate(self, password: str, user: User | None = None) -> None:
        """It refuses none."""

    def password_changed(self, password: str, user: User) -> None:
        user.revoke_tokens_and_links()

    def get_help_text(self) -> str:
        return gettext("Changing your password revokes your tokens, and signs you out everywhere else.")
