"""A Python peer's side of its talk with the suite, which suite/python_case.h describes."""

import sys
import time
from collections.abc import Callable
from pathlib import Path


def read_input() -> bytes:
    return Path("peer-input").read_bytes()


def serve(description: str, answer: bytes, run_frame: Callable[[], object]) -> None:
    """Hand over the answer to the first input, and then time one frame for each request."""
    Path("peer-answer").write_bytes(answer)
    print(description, flush=True)
    while sys.stdin.buffer.read(1):
        start_ns = time.perf_counter_ns()
        run_frame()
        print(time.perf_counter_ns() - start_ns, flush=True)
