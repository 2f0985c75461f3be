"""Ctrl-C during the first compile, which Python would only notice once numba is done."""

import os
import signal
import socket
import sys
import threading

from manille.cli.output import INTERRUPTED, warn
from manille.display.progress import error_console
from manille.kernels.compiling import COMPILING
from manille.text.language import say, speaking

# The compile of one kernel may start just after the interrupt.
_SECONDS_TO_WATCH = 0.5


def exit_on_interrupted_compile(lang: str) -> None:
    """Starts a thread that hears of the signal at once, whatever the main one is busy with."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())

    def watch() -> None:
        while reader.recv(1)[0] != signal.SIGINT or not COMPILING.wait(_SECONDS_TO_WATCH):
            pass
        error_console().show_cursor()
        with speaking(lang):
            warn(say("Interrupted while the simulator was being compiled. What is compiled so far is kept."))
        sys.stdout.flush()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
