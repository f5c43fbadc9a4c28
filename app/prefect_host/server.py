"""A Prefect server in a child process, on loopback."""

import multiprocessing
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from ...tasks.core.errors import UserError
from ...tasks.core.lifetime import collect_seldom, ctrl_c_held, exit_with_parent
from .address import Address
from .guard import guarded
from .retrying import retrying


def use_prefect_home(home: Path, address: Address) -> None:
    """Point this process and its children at our server, away from the user's own profile.

    Prefect reads these when it is first imported. Unlike a process's arguments, its environment is
    hidden from other accounts.
    """
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    bypass = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1"]))
    os.environ.update(
        DO_NOT_TRACK="1",
        PREFECT_SERVER_ANALYTICS_ENABLED="false",
        PREFECT_HOME=str(home),
        PREFECT_PROFILES_PATH=str(home / "profiles.toml"),
        PREFECT_API_URL=f"{address.url}/api",
        PREFECT_API_AUTH_STRING=address.login,
        PREFECT_SERVER_API_AUTH_STRING=address.login,
        PREFECT_SERVER_UI_API_URL="/api",
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(home / "ui"),
        PREFECT_CLIENT_CSRF_SUPPORT_ENABLED="false",
        no_proxy=bypass,
    )


def listen(port: int) -> socket.socket:
    """Bind first: clients can then connect at once, and are answered when the server is up."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on port {port} ({error}). Choose another with --port."
        ) from error


def create_tables(home: Path) -> None:
    """Give a temporary server its database directly. Prefect's migrations take two seconds."""
    from prefect.server.database.orm_models import Base
    from sqlalchemy import URL, create_engine
    from sqlalchemy.schema import CreateIndex, CreateTable

    with create_engine(URL.create("sqlite", database=str(home / "prefect.db"))).begin() as db:
        db.exec_driver_sql("PRAGMA synchronous = OFF")
        for table in Base.metadata.tables.values():
            db.execute(CreateTable(table))
            # Only these decide anything, and `create_all` fails on a repeated name among the rest.
            for index in (index for index in table.indexes if index.unique):
                db.execute(CreateIndex(index))


def run_server(listener: socket.socket, temporary: bool) -> None:
    home = os.environ["PREFECT_HOME"]
    exit_with_parent(lambda: shutil.rmtree(home, ignore_errors=True) if temporary else None)
    os.setpgid(0, 0)  # Out of reach of Ctrl-C, so that runs can still report their last state.
    # Prefect would put the path into a URL as it is, and a `?` in it would name another file.
    database = quote(str(Path(home, "prefect.db")))
    os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = f"sqlite+aiosqlite:///{database}"
    collect_seldom()
    if temporary:
        os.environ.update(
            PREFECT_SERVER_UI_ENABLED="false",
            PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
            PREFECT_SERVER_LOGGING_LEVEL="CRITICAL",
            PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        )
        create_tables(Path(home))

    import uvicorn
    from prefect.server.api.server import create_app

    app = guarded(retrying(create_app(ephemeral=temporary, webserver_only=temporary, final=True)))
    config = uvicorn.Config(
        app,
        log_level="error",
        interface="asgi3",
        timeout_graceful_shutdown=2,
        timeout_keep_alive=60,
    )
    uvicorn.Server(config).run([listener])


@contextmanager
def server_process(
    listener: socket.socket, *, temporary: bool
) -> Iterator[multiprocessing.process.BaseProcess]:
    """Serve on `listener` for the body. A temporary server has no UI, scheduler or task history."""
    spawn = multiprocessing.get_context("spawn")
    server = spawn.Process(target=run_server, args=(listener, temporary))
    with listener, ctrl_c_held():
        server.start()
    try:
        yield server
    finally:
        if not temporary:
            server.terminate()
            server.join(10)
        server.kill()
        server.join()
