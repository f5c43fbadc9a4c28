"""What `make` does before Fieldmarks is there, against a stand-in for PyTorch's index."""

import ast
import inspect
import os
import subprocess
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from scripts import install


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        (((3, 9), "Linux", "x86_64", ""), "this is 3.9"),
        (((3, 15), "Linux", "x86_64", ""), "needs Python 3.14"),
        (((3, 14), "Darwin", "x86_64", "15.1"), "Intel Macs"),
        (((3, 14), "Darwin", "arm64", "13.6"), "macOS 14"),
    ],
)
def test_a_machine_without_torch_is_told_so(machine, said):
    assert said in install.obstacle(*machine)
    assert install.obstacle((3, 14), "Darwin", "arm64", "26.0") == ""


@pytest.fixture
def index(tmp_path):
    """Like PyTorch's, it lists a folder of wheels, whose versions end in +cpu."""
    (folder := tmp_path / "index/cpu/torch").mkdir(parents=True)
    files = {
        "METADATA": "Metadata-Version: 2.1\nName: torch\nVersion: 2.13.0+cpu\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / "torch-2.13.0+cpu-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(f"torch-2.13.0+cpu.dist-info/{name}", text)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "index")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_cpu_build_is_taken_if_it_can_be_into_a_renewed_environment(
    tmp_path, index, capsys, monkeypatch
):
    (folder := tmp_path / "env").mkdir()
    (folder / "pyvenv.cfg").write_text("version = 3.9.2")
    (stale := folder / "lib/python3.9").mkdir(parents=True)
    install.make_environment(folder)
    assert not stale.exists()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    python = str(folder / "bin/python")
    pip = [python, "-m", "pip", "--isolated", "--disable-pip-version-check", "install"]
    install.install_cpu_torch(pip, f"{index}/gone")
    assert "That failed" in capsys.readouterr().out
    install.install_cpu_torch(pip, f"{index}/cpu")
    assert "That failed" not in capsys.readouterr().out
    install.make_environment(folder)
    assert "2.13.0+cpu" in subprocess.check_output([python, "-m", "pip", "freeze"], text=True)


def test_the_script_reads_as_old_python():
    assert ast.parse(inspect.getsource(install), feature_version=(3, 7)).body
