"""Ctrl-C during a compile ends the command at once. Python alone might not notice it until numba is done."""

import os
import signal
import socket
import sys
import threading
from types import FrameType

from manille.cli.output import INTERRUPTED, warn
from manille.display.progress import error_console
from manille.kernels.compiling import COMPILING
from manille.text.language import say, speaking

# A thread that was already at work may start to compile just after the interrupt.
_SECONDS_TO_WATCH = 0.5


def exit_on_interrupted_compile(lang: str) -> None:
    """Both a signal handler and a thread listen, because a handler cannot run while the main thread is in LLVM."""
    exiting = threading.Lock()

    def exit_now() -> None:
        # Whichever listener comes first tells the user.
        if exiting.acquire(blocking=False):
            error_console().show_cursor()
            with speaking(lang):
                warn(say("Interrupted while the simulator was being compiled. What is compiled so far is kept."))
            sys.stdout.flush()
            os._exit(INTERRUPTED)

    def handle(number: int, frame: FrameType | None) -> None:
        if not COMPILING.is_set():
            raise KeyboardInterrupt
        exit_now()

    def watch() -> None:
        while reader.recv(1)[0] != signal.SIGINT or not COMPILING.wait(_SECONDS_TO_WATCH):
            pass
        exit_now()

    # A command that a shell runs in the background ignores Ctrl-C, and should go on doing so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, handle)
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    threading.Thread(target=watch, daemon=True).start()
