"""Runs doit again and again in forks, which start quickly, and has each die by SIGKILL in the middle of its work.

It reads a course, a count of events and a delay, a line each; and answers whether the run was killed.
"""

import os
import signal
import sys
import threading
from itertools import count

from doit.doit_cmd import DoitMain

import packcore.build.fitting  # noqa: F401 - once, for all forks

EVENTS = {"sqlite3.connect", "os.rename", "os.remove", "os.mkdir"}


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def run(root, fatal_event, delay):
    events = count(1)

    def hook(event, _):
        if event in EVENTS and next(events) == fatal_event:
            threading.Timer(delay, die).start() if delay > 0.002 else die()

    os.chdir(root)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.addaudithook(hook)
    os._exit(DoitMain().run([]))


if __name__ == "__main__":
    while root := sys.stdin.readline().strip():
        arguments = root, int(sys.stdin.readline()), float(sys.stdin.readline())
        if (child := os.fork()) == 0:
            run(*arguments)
        print("killed" if os.WIFSIGNALED(os.waitpid(child, 0)[1]) else "finished", flush=True)
