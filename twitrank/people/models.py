import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from twitrank.core.translation import gettext_lazy

NAME_TAKEN = gettext_lazy("Somebody has this name already.")


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    READER = 1, gettext_lazy("Reader")
    EDITOR = 2, gettext_lazy("Editor")
    ADMIN = 3, gettext_lazy("Admin")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    """A person who leaves is deactivated, never deleted, so that their grades keep their author."""

    username = models.CharField(
        "name",
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": NAME_TAKEN},
    )
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.READER)
    is_active = models.BooleanField(default=True)
    language = models.CharField(max_length=10, blank=True)  # empty for the browser's
    time_zone = models.CharField(max_length=64, blank=True)  # empty for the site's
    joined_at = models.DateTimeField(default=timezone.now)

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="one_user_a_name", violation_error_message=NAME_TAKEN)
        ]

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        """One transaction with what a new password revokes: see `passwords`."""
        super().save(*args, **kwargs)

    def revoke_tokens_and_links(self) -> None:
        AccessToken.objects.filter(user=self).revoke()
        Invitation.objects.filter(user=self).delete()

    @property
    def membership(self) -> str:
        """A page sends this back with a change, which is refused if it no longer holds."""
        return f"{self.username} {self.role} {'active' if self.is_active else 'removed'}"

    @property
    def is_editor(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN


class HashedSecret(models.Model):
    """Only a digest is stored, so a copy of the database opens nothing."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode(errors="replace")).hexdigest()

    def issue(self) -> str:
        """Save, and return the token: the only time that it is known."""
        token = secrets.token_urlsafe(24)
        self.digest = self.digest_of(token)
        self.save()
        return token


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        by_an_admin = models.Q(invited_by=None) | models.Q(invited_by__role=Role.ADMIN, invited_by__is_active=True)
        return self.filter(by_an_admin, created_at__gt=timezone.now() - Invitation.LIFETIME).exclude(
            user__is_active=False
        )


class Invitation(HashedSecret):
    """A one-time link. It admits a new person in `role`, or lets `user` choose a new password."""

    LIFETIME = timedelta(days=7)
    in_backups = False

    role = models.PositiveSmallIntegerField(choices=Role, default=Role.READER)
    note = models.CharField("for whom", max_length=100, blank=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # The first admin's link signs in by being opened. Others show a form, since chat programs preview links.
    signs_in = models.BooleanField(default=False)

    objects = InvitationQuerySet.as_manager()

    def issue_link(self) -> str:
        return settings.BASE_URL + reverse("people:welcome" if self.signs_in else "people:join", args=[self.issue()])

    def use_up(self) -> bool:
        """False if another request got there first."""
        return Invitation.objects.filter(pk=self.pk).delete()[0] == 1

    @property
    def expires_at(self) -> datetime:
        return self.created_at + self.LIFETIME


class AccessTokenQuerySet(models.QuerySet["AccessToken"]):
    @transaction.atomic
    def revoke(self) -> int:
        """Returns how many there were."""
        digests = list(self.values_list("digest", flat=True))
        RevokedToken.objects.bulk_create([RevokedToken(digest=digest) for digest in digests], ignore_conflicts=True)
        return AccessToken.objects.filter(digest__in=digests).delete()[0]


class AccessToken(HashedSecret):
    """Lets a feed reader or a script read what its owner may read, and nothing else."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField("used by", max_length=100)

    objects = AccessTokenQuerySet.as_manager()


class RevokedToken(models.Model):
    """Keeps a restore from bringing a token back."""

    outlives_restore = True

    digest = models.CharField(max_length=64, primary_key=True)
