"""Serves Dagster's UI, with routes that open delivered files and no others. `up` starts this module."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

import uvicorn
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from rs_factory.engine.ledger import Ledger
from rs_factory.execution.dagster_compat import skip_migrations, ui_app
from rs_factory.execution.processes import stop_with_parent
from rs_factory.media.images import small_jpeg
from rs_factory.services.google.links import named_id
from rs_factory.settings import find_home, load_settings

# The UI has no login, so a delivered page must not act in its name.
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "script-src 'none'",
}

_SMALL_SIDE = 420

# Any port, since a tunnel may end on another.
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_REFUSAL = (
    "The factory's UI answers only its own pages. Open it at 127.0.0.1 or localhost, or through an SSH tunnel.\n"
    "หน้าจอของโรงงานเปิดได้ที่ 127.0.0.1 หรือ localhost หรือผ่าน SSH tunnel เท่านั้น\n"
)


@dataclass
class OwnPagesOnly:
    """Refuses requests from other sites' pages. The UI has no login, and any page can reach loopback."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(HTTPConnection(scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, status_code=403)(scope, receive, send)


def _is_own(request: HTTPConnection) -> bool:
    headers, host = request.headers, request.headers.get("host", "")
    # Another site's name can be pointed at this machine, which would make its pages look like ours.
    if not _LOOPBACK.fullmatch(host):
        return False
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return False
    # A picture, a frame or a link sends no Origin. Of those only a link may come from elsewhere, and only to read.
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if is_foreign and headers.get("sec-fetch-dest") != "document":
        return False
    return not any("mutation" in query for query in request.query_params.getlist("query"))


def open_role(request: Request) -> Response:
    """Redirect to the file last delivered to a role, such as `cup/9x16`, in Drive or the output folder."""
    settings, role = load_settings(find_home()), request.path_params["role"]
    known = Ledger.open(settings.ledger_url).key_values
    if file_id := known.get(f"drive/{named_id(settings.delivery.drive_folder)}/slot/{role}"):
        return RedirectResponse(f"https://drive.google.com/file/d/{file_id}/view")
    # By its own name, so that a page finds the pictures beside it.
    place, small = known.get(f"folder/slot/{role}"), "?small" if "small" in request.query_params else ""
    return RedirectResponse(quote(f"/output/{place}") + small) if place else _not_delivered()


def open_file(request: Request) -> Response:
    """Serve a file of the output folder, if the ledger shows that the factory delivered it."""
    settings, place = load_settings(find_home()), request.path_params["place"]
    known = Ledger.open(settings.ledger_url).key_values
    role = known.get(f"folder/name/{place.casefold()}")
    file = settings.path(settings.delivery.folder) / place
    if not role or known.get(f"folder/slot/{role}") != place or file.is_symlink() or not file.is_file():
        return _not_delivered()
    if "small" in request.query_params and file.suffix == ".jpg":  # Dagster shows a picture at its own size
        return Response(small_jpeg(file, _SMALL_SIDE), headers=_HEADERS, media_type="image/jpeg")
    return FileResponse(file, headers=_HEADERS)


def _not_delivered() -> Response:
    return PlainTextResponse("This has not been delivered, or its file was moved.", status_code=404)


ROUTES = [Route("/delivered/{role:path}", open_role), Route("/output/{place:path}", open_file)]


def serve(host: str, port: int) -> None:
    """Serve the UI until interrupted. The guard wraps the whole app, so no Dagster version can bypass it."""
    skip_migrations()
    with ui_app() as app:
        app.routes[:0] = ROUTES  # first, since Dagster's last route matches every path
        uvicorn.run(OwnPagesOnly(app), host=host, port=port, log_level="warning", lifespan="off")


if __name__ == "__main__":
    stop_with_parent()
    with suppress(KeyboardInterrupt):
        serve(host=sys.argv[1], port=int(sys.argv[2]))
