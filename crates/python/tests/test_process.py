"""Ctrl-C, other threads and forks."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import bitlife
import pytest
from bitlife import Universe
from reference import soup

FOREVER = 10**15


def interrupted(work):
    """Sends Ctrl-C from a timer thread, which can run only if `work` releases the lock."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        work()
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    ("settings", "work"),
    [
        ({}, lambda u: u.step(FOREVER)),
        ({}, lambda u: u.populations(10**7)),
        ({}, lambda u: u.find_cycle()),
        ({"topology": "infinite", "engine": "hashlife"}, lambda u: u.step(FOREVER)),
    ],
)
def test_ctrl_c_leaves_a_complete_generation(settings, work):
    u = Universe.random(512, 512, rule="B34/S34", **settings)
    fresh = u.copy()
    interrupted(lambda: work(u))
    fresh.step(u.generation)
    assert u == fresh


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("shape", [(200, 200), (5, 200, 200)])
def test_ctrl_c_stops_arrays(shape, threads):
    interrupted(lambda: bitlife.step(soup(*shape), FOREVER, "B34/S34", "torus", threads=threads))


@pytest.mark.parametrize("call", ["bitlife.step(board.T)", "u.step(), u.bounding_box"])
def test_the_interpreter_exits_cleanly_beside_a_daemon_thread(call):
    script = f"""
import bitlife, threading, time
u = bitlife.Universe.random(256, 256)
board = u.to_numpy()
def work():
    while True: {call}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
    assert [subprocess.run([sys.executable, "-c", script]).returncode for _ in range(6)] == [0] * 6


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 2])
def test_a_worker_that_is_forked_after_a_step_has_threads_of_its_own(threads):
    u = Universe.random(4096, 4096, threads=threads)
    u.step(4)
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()

    def work():
        u.step(4)
        results.put((u.digest, bitlife.step(soup(4, 200, 200), 9, threads=threads).sum()))

    worker = context.Process(target=work, daemon=True)
    worker.start()
    worker.join(60)
    assert worker.exitcode == 0
    work()
    assert results.get() == results.get()
