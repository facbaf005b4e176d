import os
import shutil
import subprocess

import pytest
from classroom import Classroom

collect_ignore = ["stored"]


@pytest.fixture
def room(tmp_path):
    """An ID3 class of three."""
    return Classroom(tmp_path)


@pytest.fixture(scope="session")
def sandbox():
    trial = ["bwrap", "--unshare-user", "--disable-userns", "--ro-bind", "/", "/", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        stop = pytest.fail if os.environ.get("DTLAB_REQUIRE_SANDBOX") else pytest.skip
        stop("bubblewrap is missing, or may not run here")


@pytest.fixture
def no_sandbox(monkeypatch):
    """As on Windows or macOS."""
    monkeypatch.setenv("PATH", "")


@pytest.fixture
def no_process(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a process was started"))
