from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import is_valid_path, re_path
from django.views.decorators.csrf import csrf_exempt


@csrf_exempt
def without_slash(request: HttpRequest) -> HttpResponse:
    """People type /bots/ for /bots."""
    if not is_valid_path(request.path_info.rstrip("/")):
        raise Http404
    path, mark, query = request.get_full_path().partition("?")
    return redirect(path.rstrip("/") + mark + query, preserve_request=True)


urlpatterns = [re_path(r"^(?!api/)[a-z].*/$", without_slash)]
