"""The package as pip installs it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from fieldmarks.app.cli import COMMANDS, GROUPS
from tests.corpus import EXAMPLES, ROOT
from tests.serving import serve

PARTS = ["app", "flows", "tasks", "sql"]
# Loaded by every Python process of the test's environment.
NO_NETWORK = """
import sys

def only_loopback(event, arguments):
    host = arguments[0] if event == "socket.getaddrinfo" else None
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    if host not in (None, "127.0.0.1", b"127.0.0.1", "localhost"):
        open({log!r}, "a").write(f"{{host}}\\n")
        raise OSError("no network")

sys.addaudithook(only_loopback)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with the wheel of a git URL. It borrows only the dependencies."""
    folder = tmp_path_factory.mktemp("installed")
    source = folder / "source"
    for part in PARTS:
        shutil.copytree(ROOT / part, source / part, symlinks=True)
    for name in ("__init__.py", "py.typed", "pyproject.toml", "README.md", "prefect.yaml"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*author, "commit", "--message", "Source"]):
        subprocess.run(["git", *step], cwd=source, check=True, capture_output=True)
    build = ["wheel", "--no-deps", "--no-build-isolation", f"git+{source.as_uri()}"]
    subprocess.run([*pip, *build], cwd=folder, check=True)
    shutil.rmtree(source)
    venv.create(folder / "env", symlinks=True)
    install = ["install", "--no-deps", "--no-index", *folder.glob("*.whl")]
    subprocess.run([*pip, "--python", folder / "env/bin/python", *install], check=True)
    packages = next(folder.glob("env/lib/*/site-packages"))
    (packages / "no_network.py").write_text(NO_NETWORK.format(log=str(folder / "contacts")))
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport no_network\n")
    return folder


def test_the_wheel_holds_every_file(installed):
    def files(root):
        found = (path for part in PARTS for path in (root / part).rglob("*"))
        return {p.relative_to(root) for p in found if p.is_file() and p.suffix != ".pyc"}

    package = next(installed.glob("env/lib/*/site-packages/fieldmarks"))
    assert files(package) == files(ROOT)
    assert {x.name for x in package.iterdir()} - {"__pycache__"} == {
        *PARTS,
        "__init__.py",
        "py.typed",
    }


def test_the_wheel_tags_and_serves_with_no_network(installed):
    command = str(installed / "env/bin/fieldmarks")
    env = {name: value for name, value in os.environ.items() if name != "DO_NOT_TRACK"}
    done = subprocess.run(
        [command, "tag", EXAMPLES], cwd=installed, env=env, capture_output=True, text=True
    )
    assert "wren_velodrome" in done.stdout, done.stderr
    code = f"import fieldmarks as f; print(f.__file__, f.tag({str(EXAMPLES)!r})['tag'].to_list())"
    printed = subprocess.check_output([installed / "env/bin/python", "-c", code], cwd=installed)
    assert printed.startswith(bytes(installed)) and b"pottery" in printed
    with serve(installed / "work?space", command, cwd=installed, env=env) as served:
        assert served.ended(served.trigger("daily-refresh"))["type"] == "COMPLETED"
    assert (installed / "work?space/private/prefect/prefect.db").exists()
    assert not (installed / "contacts").exists(), (installed / "contacts").read_text()


def test_every_command_is_documented_and_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    text = "\n".join(page.read_text() for page in pages)
    commands = " ".join(COMMANDS.values()).split()
    commands += [f"{group} {name}" for group, names in GROUPS.items() for name in names.split()]
    assert [name for name in commands if name not in text] == []
    for page in pages:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / Path(link)).exists(), f"{page.name}: {link}"
