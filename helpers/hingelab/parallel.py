"""Runs the pieces of a long job on all cores, and shows progress once it has taken a while."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import numpy  # noqa: F401 (threadpoolctl sees only the libraries that are already loaded)
from threadpoolctl import ThreadpoolController

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PROGRESS_DELAY = 3.0  # seconds before a progress bar appears


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def cores() -> int:
    """Count the threads that NumPy's matrix products use, so that OPENBLAS_NUM_THREADS and its like limit us too."""
    return max((library["num_threads"] for library in _blas().info()), default=min(4, os.cpu_count() or 1))


def slices(length: int, size: int) -> list[slice]:
    """0..length cut into pieces of `size`, or of one item each if `size` is less than that."""
    size = max(1, size)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@contextmanager
def one_core() -> Iterator[None]:
    """Keep matrix products on the calling thread."""
    with _blas().limit(limits=1):
        yield


def in_parallel(work: Callable[[Piece], Result], pieces: Sequence[Piece], title: str) -> list[Result]:
    """Compute `[work(piece) for piece in pieces]` on several threads, with a progress bar called `title`.

    Threads are enough, because NumPy and Pillow release Python's global interpreter lock.
    """
    if len(pieces) < 2:
        return [work(piece) for piece in pieces]
    if (threads := cores()) == 1:
        return list(_with_progress(map(work, pieces), len(pieces), title))
    with one_core():
        pool = ThreadPoolExecutor(threads)
        try:
            return list(_with_progress(pool.map(work, pieces), len(pieces), title))
        finally:
            pool.shutdown(cancel_futures=True)  # an interrupt need not wait for pieces that have not begun


def _with_progress(results: Iterator[Result], total: int, title: str) -> Iterator[Result]:
    from tqdm import tqdm

    # On stdout, because a notebook paints stderr red and nbgrader takes it for a failure.
    bar = "{desc}: {percentage:3.0f}% |{bar:20}| {remaining} left"
    return iter(tqdm(results, title, total, file=sys.stdout, delay=PROGRESS_DELAY, leave=False, bar_format=bar))
