"""The `fieldmarks` command."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, CycloptsError, Parameter

from ..tasks.core.errors import advice
from ..tasks.core.lifetime import collect_seldom
from ..tasks.workspace import Workspace

# In the order of --help: the main job, tweets in and out, results, the server. Each command is the
# function of its own name in one of these modules of `commands`.
COMMANDS = {
    "tag": "tag",
    "show": "show",
    "sql": "sql",
    "imports": "import unimport",
    "fetch": "fetch",
    "forget": "forget",
    "similar": "similar",
    "audience": "audience",
    "audiences": "communities compare",
    "search": "search",
    "trends": "trends",
    "report": "report",
    "export": "export",
    "sensitive": "sensitive",
    "serve": "serve",
}
# These modules' commands come after the module's name.
GROUPS = {
    "judge": "sample score",
    "crowd": "import aggregate workers study serve loop",
    "ner": "train predict evaluate extract models use curve",
}
QUIETLY: dict[str, Any] = {"exit_on_error": False, "print_error": False}


def add_commands(app: App, module_name: str, names: str) -> None:
    module = import_module(f".commands.{module_name}", __package__)
    if module_name in GROUPS:
        app = app.command(App(name=module_name, help=module.__doc__, sort_key=len(list(app))))
    for name in names.split():
        function = getattr(module, name + "_" * iskeyword(name))
        app.command(function, name=name, sort_key=len(list(app)))


def build_app(words: Sequence[str] = ()) -> App:
    """With only the commands that `words` may name, if any, so that those answer at once."""
    app = App(
        name="fieldmarks",
        help_epilogue="Start with `fieldmarks tag FILE`. Every command has its own --help.",
        default_parameter=Parameter(negative=(), consume_multiple=True, allow_repeating=True),
        result_action="return_value",
        version=lambda: import_module("importlib.metadata").version("fieldmarks"),
    )
    named = {m: names for m, names in COMMANDS.items() if set(names.split()) & set(words)}
    named |= {module: names for module, names in GROUPS.items() if module in words}
    for module, names in (named or COMMANDS | GROUPS).items():
        add_commands(app, module, names)

    @app.meta.default
    def in_workspace(
        *rest: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
        workspace: Path | None = None,
    ) -> None:
        """Interest tags and entities from tweets, in DuckDB.

        Args:
            workspace: The workspace folder. By default $FIELDMARKS_WORKSPACE, else ./workspace.
        """
        command, bound, wanted = app.parse_args(rest, **QUIETLY)
        command(*bound.args, **bound.kwargs, **dict.fromkeys(wanted, Workspace.find(workspace)))

    return app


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
    words = sys.argv[1:] if argv is None else argv
    collect_seldom()
    try:
        with stopped_by_ctrl_c():
            build_app(words).meta(words, **QUIETLY)
            sys.stdout.flush()
    except CycloptsError as error:
        print(f"fieldmarks: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # `| head` has seen enough. Keep Python's last flush from complaining.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if not (message := advice(error)):
            raise
        print(f"fieldmarks: {message}", file=sys.stderr)
        return 1
    return 0
