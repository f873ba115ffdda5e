from django import template
from django.urls import reverse
from django.utils.http import urlencode

from common.admin import display

register = template.Library()
register.filter(display.menu_title)


@register.simple_tag(takes_context=True)
def return_here(context: template.RequestContext) -> str:
    """The query for a link to log in or sign up that brings the visitor back to this page afterwards."""
    request = context.request
    on_the_way = request.path.startswith((reverse("login"), reverse("signup"), "/password/"))
    place = request.GET.get("next") if on_the_way else request.get_full_path()
    return f"?{urlencode({'next': place})}" if place else ""
