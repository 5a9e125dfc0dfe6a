"""A shell in a tmux server of the test's own."""

import contextlib
import os
import shlex
import time
from pathlib import Path

import pytest

from .commands import SONDE, need, run

PATIENCE_SECONDS = 30


def eventually(look, describe=lambda: ""):
    """Returns the first true result of a function."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := look()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.02)
    return result


class Terminal:
    def __init__(self):
        self.socket = Path.cwd() / "tmux"
        self.tmux("new-session", "-d", "-x", 120, "-y", 30, "env", "PS1=ready$ ", "HISTFILE=",
                  "bash", "--norc", "--noprofile", "--noediting")
        self.wait_for("ready$")

    def tmux(self, *argv):
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        for name in "TMUX", "NO_COLOR":
            environment.pop(name, None)
        # The path of a socket is short, so it is given from its folder.
        return run(need("tmux"), "-u", "-f", os.devnull, "-S", f"./{self.socket.name}", *argv,
                   env=environment, cwd=self.socket.parent).stdout

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def show(self, variables):
        return self.tmux("display-message", "-p", variables).strip()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def wait_until(self, is_ready):
        return eventually(lambda: is_ready(screen := self.screen()) and screen, self.screen)

    def wait_for(self, *texts):
        return self.wait_until(lambda screen: all(text in screen for text in texts))

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def state(self):
        """The line settings, and the modes that a full-screen program changes."""
        return (run("stty", "-g", "-F", self.show("#{pane_tty}")).stdout,
                self.show("#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}"))

    def start(self, *argv, environment=""):
        """Runs sonde. Its process ID goes to a file, and its exit status to the screen."""
        command = shlex.join(["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", str(SONDE),
                              *map(str, argv)])
        self.press("-l", f"{environment} {command}; echo status=$?.\n")

    @staticmethod
    def pid():
        return int(Path("pid").read_text())


@contextlib.contextmanager
def opened():
    terminal = Terminal()
    try:
        yield terminal
    finally:
        terminal.tmux("kill-server")


@pytest.fixture
def terminal():
    with opened() as made:
        yield made
