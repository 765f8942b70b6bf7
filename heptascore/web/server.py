"""Run the application on 127.0.0.1 until Ctrl-C."""

import errno
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import platformdirs
import uvicorn

from heptascore.context import current_context, format_option, get_context
from heptascore.errors import HeptascoreError
from heptascore.web.access import TOKEN_PARAMETER, AccessGuard
from heptascore.web.app import create_app
from heptascore.web.choices import BrowserContext
from heptascore.web.imports import open_source_file
from heptascore.web.store import MeetStore

_HOST = "127.0.0.1"
_SHUTDOWN_TIMEOUT_SECONDS = 3


def run_server(source: str | None, *, port: int, data_directory: str | None, open_browser: bool) -> None:
    """Serve the meets in `data_directory`, and start at the file `source` if there is one. Port 0 is any free port."""
    directory = Path(data_directory or platformdirs.user_data_dir("heptascore", appauthor=False))
    store = MeetStore(directory.expanduser().absolute())
    with _open_listener(port) as listener:
        store.prepare_directory()
        access_guard = AccessGuard(store.directory)
        url = f"http://{_HOST}:{listener.getsockname()[1]}/"
        if source is not None:
            # The import's messages are shown on the page.
            with current_context.set(BrowserContext()):
                url += f"meets/{open_source_file(store, source).id}/"
        url += f"?{TOKEN_PARAMETER}="
        config = uvicorn.Config(
            create_app(store, access_guard),
            log_level="warning",
            lifespan="off",
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
        )
        # uvicorn raises the signal again after it has shut down.
        with suppress(KeyboardInterrupt):
            get_context().print_status(
                f"heptascore is at {url}{access_guard.token}\nMeets are kept in {store.directory}\nCtrl-C stops it."
            )
            if open_browser:
                # The socket is listening already, so the browser's request waits for the server.
                threading.Thread(target=webbrowser.open, args=[url + access_guard.launch_token], daemon=True).start()
            uvicorn.Server(config).run([listener])


def _open_listener(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HeptascoreError(
                f"Port {port} is in use. If heptascore is running already, open http://{_HOST}:{port}/. "
                f"Otherwise choose another with {format_option('port')}."
            ) from None
        raise HeptascoreError(f"Cannot listen on port {port}: {error.strerror}.") from None
