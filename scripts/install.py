"""Install Fieldmarks for `make`: python install.py VENV TORCH_INDEX [EXTRAS]

It must run on a Python that is too old for Fieldmarks, in order to say so.
"""

from __future__ import annotations

import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

# orjson has no build for a later Python yet, nor torch for an earlier macOS.
PYTHON, OLDEST_MACOS = (3, 14), 14
LARGE = "PyTorch's usual build, which on Linux is about 3 GB with CUDA"


def obstacle(python: tuple[int, ...], system: str, machine: str, macos: str) -> str:
    """Why Fieldmarks can't be installed here, if it can't."""
    if python != PYTHON:
        return (
            "Fieldmarks needs Python {}.{}, and this is {}.{}. Install it, or name it: make "
            "PYTHON=/path/to/python".format(*PYTHON, *python)
        )
    if system == "Darwin" and machine != "arm64":
        return (
            "PyTorch has no build for Intel Macs. Use Linux, or a Mac with Apple silicon and a "
            "Python that is built for it."
        )
    if system == "Darwin" and int(macos.partition(".")[0]) < OLDEST_MACOS:
        return f"PyTorch needs macOS {OLDEST_MACOS} or later, and this is {macos}."
    return ""


def succeeds(*command: object) -> bool:
    try:
        return not subprocess.run([*map(str, command)], capture_output=True).returncode
    except OSError:
        return False


def make_environment(folder: Path) -> None:
    """One that another Python made is replaced. A folder that is no environment is not."""
    same = f"import pip, sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    if not succeeds(folder / "bin/python", "-c", same):
        venv.create(folder, clear=(folder / "pyvenv.cfg").exists(), symlinks=True, with_pip=True)


def install_cpu_torch(pip: list[str], index: str) -> None:
    print(f"No NVIDIA GPU: downloading PyTorch's CPU build, about 200 MB, from {index}", flush=True)
    source = ["--index-url", index, "--retries", "1", "--timeout", "15"]
    if not succeeds(*pip, *source, "--no-deps", "torch"):
        print(f"That failed. Downloading {LARGE}", flush=True)


def main(folder: str, index: str, extras: str = "") -> int:
    here = sys.version_info[:2], platform.system(), platform.machine(), platform.mac_ver()[0]
    if obstacle(*here):
        print(obstacle(*here), file=sys.stderr)
        return 1
    print(f"Installing into {folder}; the first time takes a few minutes", flush=True)
    make_environment(Path(folder))
    python = f"{folder}/bin/python"
    pip = [python, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt"]
    if not succeeds(python, "-m", "pip", "show", "torch"):
        has_gpu = shutil.which("nvidia-smi") and succeeds("nvidia-smi", "--list-gpus")
        if index and platform.system() == "Linux" and not has_gpu:
            install_cpu_torch(pip, index)
        else:
            print(f"Downloading {LARGE}", flush=True)
    return subprocess.run([*pip, "--editable", f".{extras}"]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
