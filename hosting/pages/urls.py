from django.urls import path

from . import editor, versions

urlpatterns = [
    path("bots/<str:name>/code", editor.edit, name="bot-code"),
    path("bots/<str:name>/tries/<str:id>", editor.wait_for_try, name="bot-try"),
    path("bots/<str:name>/versions", versions.listing, name="bot-versions"),
    path("bots/<str:name>/versions/<int:number>/activate", versions.activate, name="version-activate"),
    path("bots/<str:name>/versions/<int:number>/delete", versions.delete_code, name="version-delete"),
    path("bots/<str:name>/unhost", versions.stop_hosting, name="bot-unhost"),
]
