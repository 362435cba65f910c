import threading

import pytest

from vision.side_by_side import side_by_side


@pytest.mark.parametrize(("memory_mb", "is_alone"), [(416, True), (900, False)])
def test_a_board_that_is_short_of_memory_reads_one_sheet_at_a_time(
    monkeypatch, memory_mb, is_alone
):
    monkeypatch.setattr("os.sysconf", {"SC_PHYS_PAGES": memory_mb, "SC_PAGE_SIZE": 1_000_000}.get)
    monkeypatch.setattr("vision.side_by_side._cores", lambda: 4)
    threads = side_by_side(lambda _: threading.current_thread(), range(4))
    assert (set(threads) == {threading.current_thread()}) is is_alone
