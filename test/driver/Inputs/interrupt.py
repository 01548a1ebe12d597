"""interrupt.py SIGNAL COMMAND...: signals the command once it has two workers,
and fails if any process outlives it."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def wait_until(condition: Callable[[], bool], failure: str) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(failure)
        time.sleep(0.05)


def living(session: int) -> int:
    count = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, owner, *_ = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        count += int(owner) == session and state != "Z"
    return count


def default_interrupt() -> None:
    # A shell that runs tests in the background has told them to ignore it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


default_interrupt()
chosen = signal.Signals[sys.argv[1]]
with subprocess.Popen(sys.argv[2:], start_new_session=True) as command:
    try:
        wait_until(lambda: living(command.pid) == 3, "the workers did not start")
        command.send_signal(chosen)
        assert command.wait(60) == -chosen
    finally:
        command.kill()
wait_until(lambda: living(command.pid) == 0, "a worker is still running")
