"""How a command is stopped: Ctrl-C, `kill` and a closed terminal all interrupt it, and it keeps what it has."""

import os
import signal
import socket
import sys
import threading
from types import FrameType

from manille.cli.output import INTERRUPTED, silence, warn
from manille.display.progress import error_console
from manille.kernels.compiling import COMPILING
from manille.text.language import say, speaking

# A thread that was already at work may start to compile just after the interrupt.
_SECONDS_TO_WATCH = 0.5


def handle_interrupts(lang: str) -> None:
    """Makes SIGINT, SIGTERM and SIGHUP raise `KeyboardInterrupt`, or end the process at once during a compile.

    Both a signal handler and a thread listen, because a handler cannot run while the main thread is in LLVM.
    """
    exiting, interrupted = threading.Lock(), threading.Lock()
    terminals = [stream for stream in (sys.stdout, sys.stderr) if stream and stream.isatty()]

    def silence_closed_terminals() -> None:
        # An error from writing to one would take the interrupt's place, and cost the partial result.
        for stream in terminals:
            if not stream.isatty():
                silence(stream)

    def exit_now() -> None:
        # Whichever listener comes first tells the user.
        if exiting.acquire(blocking=False):
            silence_closed_terminals()
            error_console().show_cursor()
            with speaking(lang):
                warn(say("Interrupted while the simulator was being compiled. What is compiled so far is kept."))
            sys.stdout.flush()
            os._exit(INTERRUPTED)

    def handle(number: int, frame: FrameType | None) -> None:
        silence_closed_terminals()
        if COMPILING.is_set():
            exit_now()
        # A shell or `timeout` may send its signal twice, and the second must not cut the saving short.
        elif interrupted.acquire(blocking=False) or number == signal.SIGINT:
            raise KeyboardInterrupt

    def watch() -> None:
        while True:
            # The server takes SIGTERM and SIGHUP over, to close its store.
            is_ours = (number := reader.recv(1)[0]) == signal.SIGINT or signal.getsignal(number) is handle
            if is_ours and COMPILING.wait(_SECONDS_TO_WATCH):
                exit_now()

    for number in signal.Signals:
        # One that is ignored, as under nohup or in a shell's background, stays so.
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handle)
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    threading.Thread(target=watch, daemon=True).start()
