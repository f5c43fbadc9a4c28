"""The `fieldmarks` command."""

import argparse
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from ..tasks.errors import advice
from ..tasks.lifetime import collect_seldom
from . import commands


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fieldmarks",
        description="Interest tags and entities from tweets, in DuckDB.",
        epilog="Start with `fieldmarks tag FILE`. Every command has its own --help.",
    )
    parser.add_argument("--workspace", metavar="FOLDER", help=commands.WORKSPACE_HELP)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in commands.MODULES:
        import_module(f"{commands.__name__}.{name}").register(subparsers)
    return parser


@contextmanager
def stopped_by_ctrl_c() -> Iterator[None]:
    """Pydantic and DuckDB turn a KeyboardInterrupt into an error of their own, so note the key."""
    presses = []

    def press(*_: object) -> None:
        presses.append(True)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, press)
    # Or multiprocessing's helper would warn of the locks that it then frees.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    try:
        yield
    except BaseException as error:
        if not (presses or isinstance(error, KeyboardInterrupt)):
            raise
        print("Stopped. The last results are intact.", file=sys.stderr, flush=True)
        # A normal exit would wait for an interrupted pool, whose processes end with this one.
        os._exit(130)


def main(argv: list[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    collect_seldom()
    try:
        with stopped_by_ctrl_c():
            args.handler(args)
            sys.stdout.flush()
    except BrokenPipeError:
        # `| head` has seen enough. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if not (message := advice(error)):
            raise
        print(f"fieldmarks: {message}", file=sys.stderr)
        return 1
    return 0
