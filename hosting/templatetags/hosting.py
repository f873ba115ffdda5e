from django import template

from cardhall.bots.fuel import describe_fuel
from cardhall.wording import likeness

register = template.Library()
register.filter(describe_fuel)
register.filter(likeness)
