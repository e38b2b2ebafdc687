"""`simcore app`. It listens on loopback only, and answers only the page that has this launch's token."""

import asyncio
import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from simcore.engine.compile.compiler import compiling_elsewhere
from simcore.request.arguments import File, Trust
from simcore.support.errors import BadInput
from simcore.support.progress import notice
from simcore.workbench import page, protocol
from simcore.workbench.folder import Folder
from simcore.workbench.serving.warming import warming_up

LOOPBACK, USUAL_PORT = "127.0.0.1", 2057
MOST_BYTES = 150_000_000
"""Of a request. Undoing the largest character file takes that twice, in base 64."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_REFUSAL = "Open the address that 'simcore app' printed. Each time that it starts, it prints a new one."


def app(folder: File = ".", *, port: int | None = None, browser: bool = True, trust: Trust = None) -> None:
    """Serve the workbench for a folder, until Ctrl-C. `trust` names the Python files that it may run."""
    own, token = Folder.opened(folder, trust), secrets.token_urlsafe(24)
    with _listening(port) as listener, compiling_elsewhere(), warming_up(), suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
        print(address, flush=True)
        notice(f"The workbench keeps your work in {own.root}. Press Ctrl-C to stop it.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(site(own, token), log_level="critical", lifespan="off", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    """The same port at each launch keeps links and open tabs working."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        raise BadInput(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Pick another, or leave it out."
        ) from None


def site(folder: Folder, token: str) -> Starlette:
    # Browsers send a cookie to every port, so it opens only the empty page. All else takes the token itself.
    cookie, scripts = (f"simcore-{secrets.token_hex(4)}", secrets.token_urlsafe(24)), page.scripts()

    def is_same(given: str | None, secret: str) -> bool:
        return secrets.compare_digest((given or "").encode(), secret.encode())

    def is_ours(request: Request) -> bool:
        return request.headers.get("origin") in (None, f"http://{request.headers['host']}")

    async def show(request: Request) -> Response:
        is_known = is_same(request.query_params.get("token"), token) or is_same(
            request.cookies.get(cookie[0]), cookie[1]
        )
        if not (is_known and is_ours(request)):
            return PlainTextResponse(_REFUSAL, 403, _HEADERS)
        if name := request.path_params.get("name"):
            return Response(scripts.get(name), 200 if name in scripts else 404, _HEADERS, "text/javascript")
        response = HTMLResponse(page.html("served", {each: f"/scripts/{each}" for each in scripts}), headers=_HEADERS)
        response.set_cookie(*cookie, httponly=True, samesite="strict")
        return response

    async def call(request: Request) -> Response:
        if not (is_same(request.headers.get("authorization"), f"Bearer {token}") and is_ours(request)):
            return PlainTextResponse(_REFUSAL, 403, _HEADERS)
        if int(request.headers.get("content-length", MOST_BYTES + 1)) > MOST_BYTES:
            return PlainTextResponse("That is too large to bring in.", 413, _HEADERS)
        with suppress(ValueError, RecursionError):
            if isinstance(asked := await request.json(), dict):
                return StreamingResponse(_replies(folder, asked), 200, _HEADERS, "application/x-ndjson")
        return PlainTextResponse("A request is a JSON object.", 400, _HEADERS)

    routes = [Route("/", show), Route("/scripts/{name:path}", show), Route("/api", call, methods=["POST"])]
    return Starlette(
        routes=routes, middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])]
    )


async def _replies(folder: Folder, request: dict[str, object]) -> AsyncIterator[str]:
    """A line for each. The page cancels a request by hanging up."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def reply(line: str | None) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(lines.put_nowait, line)

    observer = protocol.on_a_thread(folder, request, reply)
    try:
        while (line := await lines.get()) is not None:
            yield f"{line}\n"
    finally:
        observer.cancel()
