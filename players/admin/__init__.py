"""The admin of people, bots and keys, and its log-in."""

from allauth.account.admin import EmailAddress
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as _groups  # noqa: F401 (registers Group, which is taken off below)
from django.contrib.auth.models import Group

from . import model_admins  # noqa: F401 (registers its models)
from .forms import LogIn

admin.site.login_form = LogIn
admin.site.unregister(Group)  # there are two roles, staff and superuser, and no finer permissions
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken])  # with these, staff could log in as anyone
