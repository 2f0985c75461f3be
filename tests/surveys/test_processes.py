import contextlib
import os
import signal
import subprocess
import sys

import pytest

PARENT = """
import itertools, os, time
from manille.engine.processes import in_processes

def who(piece):
    time.sleep(0.01)
    return os.getpid()

with in_processes(who, itertools.count(), 2) as workers:
    print(next(worker for worker in workers if worker != os.getpid()), flush=True)
    for worker in workers:
        pass
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX process group")
def test_workers_end_with_a_parent_that_is_killed_without_warning():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", PARENT], start_new_session=True, **pipes) as parent:
        try:
            assert int(parent.stdout.readline()) != parent.pid
            parent.kill()
            # Its children share its output, which so ends only when the last of them does.
            assert parent.communicate(timeout=120)[0] == b""
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
            raise


@pytest.mark.slow
def test_workers_are_ended_without_psutil_or_pgrep(tmp_path):
    script = "import sys; sys.modules['psutil'] = None" + PARENT.replace("pass", "break")
    bare = os.environ | {"PATH": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
