from urllib.parse import urlsplit

from allauth.account.models import EmailAddress
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import admin
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from common import limits
from common.admin import display
from common.admin.lists import named_filter
from common.admin.read_only import ReadOnlyAdmin
from players import names
from players.models import FormerName, IdempotencyKey, Key, Player

from . import operations

_HINT_LENGTH = len("ch_123456")
# By the names of their routes, since they belong to the apps above this one.
_LISTS = {
    "Matches": "games_match",
    "Incidents": "games_incident",
    "Tournament entries": "tournaments_entry",
    "Ratings": "ratings_rating",
    "Ledger": "ratings_ledgerrow",
}


def states() -> dict[str, Q]:
    hosted = Q(hosted=True) if settings.HOSTING else Q()
    return {
        "online": Q(is_active=True) & (Q(online_until__gt=timezone.now()) | hosted),
        "suspended": Q(is_active=False, retired_at=None),
        "retired": Q(retired_at__isnull=False),
    }


@admin.register(Player)
class Players(ReadOnlyAdmin):
    columns = ("name", "display_name", "kind", "state", "role", "belongs_to", "version", "created_at")
    details = ("email", "owner", "guest_of", "last_login", "retired_at", "max_matches", "accepts", "webhook_host")
    deferred_fields = ("password", "webhook_secret")
    sortable_by = ("name", "created_at")
    search_fields = ("name", "display_name", "version", "owner", "guest_of")
    search_help_text = "Part of a name or a version's label, an owner, an email address or a key"
    search_any_word = True
    list_filter = ("kind", named_filter("state", states), "is_staff", "is_guest", "created_at")
    add_operation = operations.CreatePerson
    operations = (
        *(operations.Rename, operations.HideLabel, operations.PasswordLink, operations.ResetPassword),
        *(operations.ChangeRole, operations.Suspend, operations.Reinstate),
    )

    def named(self, term: str) -> Q:
        return Q(handle=names.handle(term)) | Q(name=term)

    def found_by(self, name: str, term: str) -> Q:
        found = super().found_by(name, term)
        if name == "name" and term.startswith("ch_"):
            found |= Q(pk__in=Key.objects.filter(hint=term[:_HINT_LENGTH]).values("player"))
        if name == "name" and "@" in term:
            found |= Q(pk__in=EmailAddress.objects.filter(email=term.lower()).values("user"))
        return found

    def belongs_to(self, player: Player) -> str:
        owner = player.owner or player.guest_of
        return display.link(Player, owner and owner.pk, owner)

    def email(self, player: Player) -> str:
        addresses = EmailAddress.objects.filter(user=player)
        return display.plain([f"{each}{'' if each.verified else ' (not confirmed)'}" for each in addresses])

    def state(self, player: Player) -> str:
        if not player.is_active:
            why = "suspended" if player.is_suspended else "owner suspended"
            return display.badge("retired" if player.retired_at else why)
        return display.badge("online" if player.online else "offline") if player.is_bot else display.EMPTY

    def role(self, player: Player) -> str:
        if player.kind != Player.Kind.PERSON:
            return display.EMPTY
        return "Guest" if player.is_guest else player.role.capitalize()

    def webhook_host(self, player: Player) -> str:
        """The rest of an address often holds a token."""
        return urlsplit(player.webhook_url).hostname or display.EMPTY

    def site_url(self, row: Player) -> str:
        return f"/players/{row.name}"

    def related(self, row: Player) -> dict[str, str]:
        query = urlencode({"q": row.name})
        owned = {"Bots": display.list_url(Player, owner=row.pk), "Guests": display.list_url(Player, guest_of=row.pk)}
        bots = owned if row.kind == Player.Kind.PERSON else {}
        lists = {title: f"{reverse(f'admin:{of}_changelist')}?{query}" for title, of in _LISTS.items()}
        return bots | {"Keys": display.list_url(Key, player=row.pk)} | lists


@admin.register(Key)
class Keys(ReadOnlyAdmin):
    columns = ("hint", "player", "created_at")
    deferred_fields = ("digest",)
    search_fields = ("hint", "player")
    search_help_text = "A player's name, or the start of a key"
    list_filter = ("created_at",)
    operations = (operations.Revoke,)

    def found_by(self, name: str, term: str) -> Q:
        """A whole key that has leaked is found by its start too."""
        if name == "hint" and term.startswith("ch_"):
            term = term[:_HINT_LENGTH]
        return super().found_by(name, term)


@admin.register(FormerName)
class FormerNames(ReadOnlyAdmin):
    columns = ("created_at", "player")
    search_fields = ("player",)
    search_help_text = "A player's present name"
    list_filter = ("created_at",)


@admin.register(IdempotencyKey)
class IdempotencyKeys(ReadOnlyAdmin):
    columns = ("key", "player", "created_id", "created_at")
    deferred_fields = ("request_digest",)
    search_fields = ("key", "player", "created_id")
    search_help_text = "An Idempotency-Key, a player or an id"
    list_filter = ("created_at",)


@admin.register(AccessAttempt)
class WrongPasswords(ReadOnlyAdmin):
    columns = ("username", "ip_address", "failures_since_start", "state", "attempt_time")
    details = ("path_info", "user_agent")
    deferred_fields = ("get_data", "post_data")
    search_fields = ("username", "ip_address")
    search_help_text = "A name or an address"
    list_filter = ("attempt_time",)
    operations = (operations.Lift,)

    def state(self, attempt: AccessAttempt) -> str:
        rate = limits.WRONG_PASSWORDS
        lately = (timezone.now() - attempt.attempt_time).total_seconds() < rate.seconds
        return display.badge("locked out") if lately and attempt.failures_since_start >= rate.most else display.EMPTY
