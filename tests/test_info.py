"""sonde info: the description, and the accounting of loss and throttling."""

from support import perfdata as pd
from support.commands import info, sonde
from support.perfdata import Event, Recording

MS = 1_000_000


def two_events():
    return Recording(Event("first"), Event("second", period=99, flags=pd.SAMPLE_ID_ALL | pd.FREQ))


def per_event(key):
    return [event[key] for event in info()["events"]]


def test_totals_and_events():
    recording = two_events()
    for event, period in (0, 5), (1, 7), (1, 8):
        recording.sample(event=event, period=period)
    described = info(recording.write())
    assert (described["samples"], described["period_sum"]) == (3, 20)
    assert (described["records"], described["backend"]) == ({"SAMPLE": 3}, "kernel")
    assert per_event("period_sum") == [5, 15] and per_event("frequency_hz") == [0, 99]
    assert "nothing was lost" in sonde("info").stdout


def test_names_stay_text():
    recording = Recording(Event(b'a"\\\n\x1b[2J\xff\xc2\x9b\xc3\xa9'))
    assert info(recording.write())["events"][0]["name"] == 'a"\\\n\x1b[2J\ufffd\ufffd\ufffdé'
    assert 'a"\\\\x0a\\x1b[2J\\xff\\xc2\\x9bé' in sonde("info").stdout


def test_loss_from_rings():
    recording = two_events()
    recording.lost(5, event=1)
    recording.lost(2, event=0)
    recording.sideband(pd.LOST_SAMPLES, recording.words([10]), event=0)
    assert info(recording.write())["lost_samples"] == 17
    assert per_event("lost_samples") == [12, 5]
    assert "-m" in sonde("info").stdout


def test_summaries_replace_the_loss_that_rings_reported():
    recording = two_events()
    recording.lost(9, event=1)
    recording.lost_summary(6, event=0)
    recording.lost_summary(4, event=0)
    assert info(recording.write())["lost_samples"] == 10
    assert per_event("lost_samples") == [10, 0]


def test_throttles_pair_by_stream():
    recording = two_events()
    recording.throttle(pd.UNTHROTTLE, 1 * MS, stream=1)
    recording.throttle(pd.THROTTLE, 2 * MS, stream=1)
    recording.throttle(pd.THROTTLE, 3 * MS, stream=2, cpu=1)
    recording.throttle(pd.UNTHROTTLE, 4 * MS, stream=1)
    recording.throttle(pd.THROTTLE, 5 * MS, stream=3, event=1)
    recording.throttle(pd.UNTHROTTLE, 6 * MS, stream=2, cpu=1)
    recording.sample(time=9 * MS)
    assert info(recording.write())["throttled_ns"] == 9 * MS
    assert per_event("throttled_ns") == [5 * MS, 4 * MS]
    assert "throttled sampling 3 times" in sonde("info").stdout


def test_sleep_while_throttled_is_not_throttled_time():
    recording = Recording()
    for start, length in [*((10 * tick, 2) for tick in range(1, 11)), (200, 5000)]:
        recording.throttle(pd.THROTTLE, start * MS)
        recording.throttle(pd.UNTHROTTLE, (start + length) * MS)
    assert info(recording.write())["throttled_ns"] == 22 * MS


def test_a_tracepoint_that_stays_stopped_after_its_throttle_is_still_throttled():
    """Thread 1 comes back at once, 2 only on another CPU, and 3 not before it exits."""
    recording = Recording(pd.Event("sched:sched_stat_runtime", type=2))
    for kind, time in (pd.THROTTLE, 1 * MS), (pd.UNTHROTTLE, 2 * MS):
        for tid in 1, 2, 3:
            recording.throttle(kind, time, stream=tid, pid=tid)
    recording.sample(pid=1, time=6 * MS)
    recording.sample(pid=2, time=7 * MS, cpu=1)
    recording.sample(pid=2, time=107 * MS)
    recording.task(pd.EXIT, 3, 1, time=502 * MS)
    recording.sample(pid=1, time=900 * MS)
    assert info(recording.write())["throttled_ns"] == (3 + 100 + 500) * MS
