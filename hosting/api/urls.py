from django.urls import path

from . import views

urlpatterns = [
    path("bots/<str:name>/versions", views.Versions.as_view()),
    path("bots/<str:name>/versions/<int:number>", views.OneVersion.as_view()),
    path("bots/<str:name>/versions/<int:number>/code", views.VersionCode.as_view()),
    path("bots/<str:name>/versions/<int:number>/activate", views.Activate.as_view()),
    path("runners/<str:sha256>", views.RunnerFile.as_view()),
]
