from urllib.parse import urlsplit

from allauth.account.models import EmailAddress
from axes.models import AccessAttempt
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.db.models import Q
from django.utils import timezone

from common import limits
from common.admin import display
from common.admin.lists import named_filter
from common.admin.read_only import ReadOnlyAdmin
from players import names
from players.models import FormerName, IdempotencyKey, Key, Player

from . import operations

_HINT_LENGTH = len("ch_123456")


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
    site_path = "/players/{row.name}"
    related_lists = dict.fromkeys(
        ["players.Key", "games.Incident", "tournaments.Entry", "ratings.Rating", "ratings.LedgerRow"], "player"
    )
    add_operation = operations.create_person
    operations = (
        *(operations.rename, operations.hide_label, operations.password_link, operations.reset_password),
        *(operations.change_role, operations.suspend, operations.reinstate),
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

    def related(self, row: Player) -> dict[str, str]:
        owned = {"Bots": display.list_url(Player, owner=row.pk), "Guests": display.list_url(Player, guest_of=row.pk)}
        matches = {"Matches": display.list_url(apps.get_model("games.Match"), q=row.name)}
        return (owned if row.kind == Player.Kind.PERSON else {}) | matches | super().related(row)


@admin.register(Key)
class Keys(ReadOnlyAdmin):
    columns = ("hint", "player", "created_at")
    deferred_fields = ("digest",)
    search_fields = ("hint", "player")
    search_help_text = "A player's name, or the start of a key"
    list_filter = ("created_at",)
    operations = (operations.revoke,)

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
    operations = (operations.lift,)

    def state(self, attempt: AccessAttempt) -> str:
        rate = limits.WRONG_PASSWORDS
        lately = (timezone.now() - attempt.attempt_time).total_seconds() < rate.seconds
        return display.badge("locked out") if lately and attempt.failures_since_start >= rate.most else display.EMPTY
