"""The process of one deployment's run: Prefect's engine, with a deadline for stopping.

Left to itself, Prefect's worker starts each run in a new session, out of reach of the signals that
stop `serve`. A run with a command of its own stays in the worker's process group.
"""

import runpy
import shlex
import sys

from ...tasks.core.lifetime import collect_seldom, exit_soon_after_sigterm

# With -P, a file in the folder where runs start cannot pass for a module.
COMMAND = shlex.join([sys.executable, "-P", "-m", __name__])

if __name__ == "__main__":
    collect_seldom()
    exit_soon_after_sigterm()
    runpy.run_module("prefect.engine", run_name="__main__")
