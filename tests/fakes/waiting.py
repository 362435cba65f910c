"""Waiting for another thread without guessing how long it needs."""

import time


def wait_until(condition, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "what was waited for never happened"
        time.sleep(0.005)
    return result
