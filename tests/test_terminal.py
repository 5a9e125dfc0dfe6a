"""The browser of `sonde report`, and `sonde top`, in tmux."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from support.code import BASE, instructions, running
from support.commands import SONDE, need, run, sonde
from support.perfdata import CALLCHAIN, CONTEXT_USER, DEFAULT_FIELDS, Event
from support.recording import needs_root, sysctl, unprivileged
from support.terminal import eventually
from support.views import rows, summary

FOR_LONG = ["x"] * 100
ESCAPE = "\033]2;owned\a"


@pytest.fixture
def binary(program):
    return program("annotated.c", "-fPIE", "-pie", compiler="gcc")


def write_recording(binary, name="app", symbols=None):
    """main calls crunch, which has 30% of its own, and calls helper with 60%. So does main."""
    events = [Event(event, fields=DEFAULT_FIELDS | CALLCHAIN) for event in ("cycles", "faults")]
    main, crunch, helper = (BASE + sorted(instructions(binary, function))[1]
                            for function in ("main", "crunch", "helper"))
    if symbols:
        run(need("objcopy"), "-g", *(f"--redefine-sym={old}={new}" for old, new in symbols.items()),
            binary, "renamed")
        binary = Path("renamed").resolve()
    recording = running(binary, *events, name=name)
    for stack, count in ([helper, crunch, main], 60), ([crunch, main], 30), ([helper, main], 10):
        for _ in range(count):
            recording.sample(ip=stack[0], callchain=[CONTEXT_USER, *stack])
    recording.sample(ip=main, callchain=[CONTEXT_USER, main], event=1)
    recording.lost(7)
    recording.write()


def table(screen):
    """The first share and the function of each line, with ">" before those in a tree."""
    lines = re.findall(r"^ +([\d.]+)%.*?(\[\.\] |─[▸▾ ] )(\w+)", screen, re.M)
    return [f"{float(share):.0f} {'' if '[' in mark else '>'}{name}" for share, mark, name in lines]


def expect(terminal, keys, *lines):
    terminal.press(*keys.split())
    terminal.wait_until(lambda screen: table(screen) == list(lines))


def test_browsing(terminal, binary):
    write_recording(binary)
    before = terminal.state()
    terminal.start("report")
    terminal.wait_for("Lost 7 samples", "record with a larger -m", "cycles (1 of 2)", "q quit")
    assert "\033[38;5;" in (coloured := terminal.screen("-e")) or "\033[31m" in coloured
    expect(terminal, "Enter", "100 main", "90 >crunch", "10 >helper", "90 crunch", "70 helper")
    expect(terminal, "e", "100 main", "90 >crunch", "60 >helper", "10 >helper", "90 crunch",
           "70 helper")
    expect(terminal, "C End c Enter", "100 main", "90 crunch", "70 helper", "60 >crunch",
           "10 >main")
    expect(terminal, "Down - s", "70 helper", "30 crunch")
    expect(terminal, "/ C R x BSpace U Enter", "30 crunch")
    terminal.press("a")
    assert re.search(r"100.00% +30 ", terminal.wait_for("30.00% in crunch", "value * value"))
    terminal.press("?")
    terminal.wait_for("scroll sideways")
    expect(terminal, "q q / C-u Enter Tab", "100 main")
    terminal.press("t")
    terminal.wait_for("Throttled     never")
    terminal.press("q", "q")
    terminal.wait_for("status=0.")
    assert terminal.state() == before


def test_resizing(terminal, binary):
    write_recording(binary)
    terminal.start("report")
    terminal.wait_for("q quit")
    for columns, height in (60, 12), (3, 2), (1, 1), (150, 40):
        terminal.resize(columns, height)
        terminal.press("e", "End", "a", "?", "q", "q")
        terminal.wait_until(lambda screen: columns < 60 or (
            len(lines := screen.splitlines()) == height and "q quit" in lines[-1]
            and "helper" in screen and ("█" in screen) == (columns > 100)))


def test_names_stay_text_and_long_ones_scroll(terminal, binary):
    write_recording(binary, ESCAPE, {"crunch": "\033[2J" + "長" * 70 + "_end"})
    title = terminal.show("#{pane_title}")
    terminal.start("report")
    assert "_end" not in terminal.wait_for("\\x1b]2;owned\\x07", "\\x1b[2J長長", "q quit")
    terminal.press(*["Right"] * 30)
    assert "90.00%" in terminal.wait_for("長_end")
    assert terminal.show("#{pane_title}") == title


def test_a_plain_terminal_gets_ascii(terminal, binary):
    write_recording(binary, "né")
    terminal.start("report", environment="LC_ALL=C TERM=vt100")
    terminal.wait_for("q quit")
    terminal.press("Enter")
    assert terminal.wait_for("|-+ crunch", "n? ").isascii()


@pytest.mark.parametrize("environment, option", [
    ("TERM=dumb", "-n"), ("TERM=no-such-terminal", "--tui"), ("", "--stdio")])
def test_text_instead(terminal, binary, environment, option):
    write_recording(binary)
    terminal.start("report", option, "-g", "none", environment=environment)
    terminal.wait_for("status=0.", "# Samples: 1 of event 'faults'")
    assert ("so this is plain text" in terminal.screen("-S", "-")) == (option == "--tui")


def test_no_command_links_curses():
    assert "curses" not in run(need("readelf"), "-d", SONDE).stdout


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("ending", ["q", "C-c", signal.SIGTERM])
def test_top_restores_the_terminal_and_ends_its_command(terminal, binary, ending):
    before = terminal.state()
    terminal.start("top", "-d", 0.1, "sh", "-c", 'echo $$ > child; echo OUT$?; exec "$@"', "sh",
                   binary, *FOR_LONG[:20])
    assert "OUT0" not in terminal.wait_for("sonde top", "[.] crunch", "Lost 0", "Throttled")
    assert terminal.state() != before
    if ending == signal.SIGTERM:
        os.kill(terminal.pid(), ending)
    else:
        terminal.press(ending)
    terminal.wait_for("OUT0", "status=143." if ending == signal.SIGTERM else "status=0.")
    assert terminal.state() == before
    assert not is_running(int(Path("child").read_text()))


def test_top_follows_a_process_through_suspending_and_resizing_to_its_end(terminal, binary):
    before = terminal.state()
    with subprocess.Popen([binary, *FOR_LONG, ESCAPE]) as target:
        try:
            eventually(lambda: "owned" in Path(f"/proc/{target.pid}/comm").read_text())
            terminal.start("top", "-g", "-d", 0.1, "-s", "comm,sym", "-p", target.pid)
            terminal.wait_for("\\x1b]2;owned", "[.] main")
            terminal.press("C-z")
            terminal.wait_for("Stopped")
            assert terminal.state() == before
            terminal.resize(90, 20)
            terminal.press("fg; echo again=$?.", "Enter")
            terminal.wait_until(lambda screen: "q quit" in screen.splitlines()[-1])
            terminal.press("s", "Home", "Enter")
            terminal.wait_for("▸ main")
            terminal.press("a")
            terminal.wait_for("% in crunch", "value * value")
        finally:
            target.kill()
    terminal.wait_for("again=0.")
    assert "[.] crunch" in terminal.screen("-S", "-")
    assert terminal.state() == before


def updates(output):
    return ["# Samples  " + part for part in output.split("# Samples  ")[1:]]


def samples(update):
    return int(summary(update + "#\n")["Samples"].split()[0])


@pytest.mark.parametrize("backend", ["kernel", "core"])
def test_top_as_text(binary, backend):
    done = sonde("top", "--backend", backend, "-d", 0.05, "-E", 1, "sh", "-c", f"{binary}; exit 3",
                 status=3)
    last = updates(done.stdout)[-1]
    assert [row[1:] for row in rows(last)] == [("annotated", "[.] crunch")]
    assert summary(last)["Lost"] == "0 samples"


@pytest.mark.parametrize("zero", [False, True])
def test_old_samples_fade(binary, zero):
    argv = [SONDE, "top", "-d", "0.05", "-F", "4000", *["-z"] * zero,
            "sh", "-c", f"{binary}; touch done; read x"]
    counts = []
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as top:
        for line in top.stdout:
            if line.startswith("# Samples  "):
                counts.append(samples(line))
                if Path("done").exists() and counts[-1] * 3 < max(counts):
                    break
        top.communicate("\n")
    steepest = min(after / before for before, after in zip(counts, counts[1:])
                   if before > max(counts) / 3)
    assert steepest < 0.6 if zero else 0.6 < steepest < 1


def test_top_shows_loss(binary):
    done = sonde("top", "--backend", "kernel", "-g", "-m", 1, "-F", 20000, binary)
    assert re.match(r"[1-9]\d* samples; .* larger -m", summary(updates(done.stdout)[-1])["Lost"])


def test_top_says_what_is_wrong():
    assert "no-such-program" in sonde("top", "no-such-program", status=1).stderr
    assert "--sort key" in sonde("top", "-s", "colour", "touch", "ran", status=2).stderr
    assert "expected seconds" in sonde("top", "-d", "0", "true", status=2).stderr
    assert not Path("ran").exists()


@needs_root
def test_top_without_the_right_to_the_whole_system():
    if sysctl("perf_event_paranoid") < 1:
        pytest.skip("anyone may watch the whole system here")
    with unprivileged(SONDE) as (folder, options):
        messages = run(folder / "sonde", "top", status=1, **options).stderr
    assert "perf_event_paranoid" in messages and "sonde top -p PID" in messages
