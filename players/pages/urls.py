from allauth.account import views as allauth
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.openid_connect import views as provider
from django.urls import path
from django.views.decorators.http import require_POST

from . import accounts, adapters, bots, mailed_links, sign_up

urlpatterns = [
    # django-allauth finds its pages by the names that start with account_, socialaccount_ and openid_connect_.
    *(path("login", allauth.login, name=name) for name in ("login", "account_login")),
    *(path("signup", sign_up.SignUp.as_view(), name=name) for name in ("signup", "account_signup")),
    path("signup/name", social.signup, name="socialaccount_signup"),
    path("login/<str:provider_id>", adapters.log_in_with_provider, name="openid_connect_login"),
    path("login/<str:provider_id>/callback", provider.callback, name="openid_connect_callback"),
    path("logout", require_POST(allauth.logout), name="logout"),
    path("password/reset", allauth.password_reset, name="account_reset_password"),
    path("password/new", mailed_links.new_password, name="new-password"),
    path("password/sent", allauth.password_reset_done, name="account_reset_password_done"),
    path(
        "password/new/<slug:uidb36>/<slug:key>", allauth.password_reset_from_key, name="account_reset_password_from_key"
    ),
    path("account/check", allauth.reauthenticate, name="account_reauthenticate"),
    path("account/email", accounts.email, name="account_email"),
    path("account/confirm", mailed_links.confirm_email, name="confirm-email"),
    path("account/keys/approve", accounts.approve_key, name="approve-key"),
    path("account", accounts.account, name="account"),
    path("account/keys/<int:id>/revoke", accounts.revoke_key, name="revoke-key"),
    path("account/delete", accounts.delete, name="delete-account"),
    path("bots", bots.my_bots, name="bots"),
    path("bots/<str:name>/settings", bots.change, name="bot-settings"),
    path("bots/<str:name>/key", bots.rotate_key, name="bot-key"),
    path("bots/<str:name>/secret", bots.show_secret, name="bot-secret"),
    path("bots/<str:name>/retire", bots.retire, name="bot-retire"),
]
