import time

import pytest
from threadpoolctl import threadpool_limits

from hingelab import parallel


@pytest.mark.parametrize("threads", [1, 2])
def test_results_keep_their_order_and_progress_goes_to_stdout(threads, capsys, monkeypatch):
    monkeypatch.setattr(parallel, "PROGRESS_DELAY", 0)
    with threadpool_limits(threads):
        before = parallel.cores()
        assert parallel.in_parallel(str, range(20), "Counting") == [str(i) for i in range(20)]
        assert parallel.cores() == before
    printed = capsys.readouterr()
    assert "Counting" in printed.out and printed.err == ""


def test_a_short_job_prints_nothing(capsys):
    parallel.in_parallel(str, range(20), "Counting")
    assert capsys.readouterr() == ("", "")


def test_an_interrupt_drops_the_pieces_that_have_not_begun():
    begun = []

    def work(piece):
        begun.append(piece)
        if piece == 0:
            raise KeyboardInterrupt
        time.sleep(0.05)

    with threadpool_limits(2), pytest.raises(KeyboardInterrupt):
        parallel.in_parallel(work, range(1000), "Counting")
    assert len(begun) < 1000
