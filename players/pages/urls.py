from django.urls import path

from . import accounts, bots

urlpatterns = [
    path("login", accounts.log_in, name="login"),
    path("logout", accounts.log_out, name="logout"),
    path("signup", accounts.sign_up, name="signup"),
    path("account", accounts.account, name="account"),
    path("account/keys/<int:id>/revoke", accounts.revoke_key, name="revoke-key"),
    path("account/delete", accounts.delete, name="delete-account"),
    path("bots", bots.my_bots, name="bots"),
    path("bots/<str:name>/settings", bots.change, name="bot-settings"),
    path("bots/<str:name>/key", bots.rotate_key, name="bot-key"),
    path("bots/<str:name>/secret", bots.show_secret, name="bot-secret"),
    path("bots/<str:name>/retire", bots.retire, name="bot-retire"),
]
