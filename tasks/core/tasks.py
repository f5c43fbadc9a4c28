"""Prefect's retries, for tasks that can safely run twice."""

import errno
import os
from typing import Any

from prefect import State
from prefect.cache_policies import NO_CACHE

# What a cluster's shared disk says when it falters. Polars keeps only the text.
PASSING = [os.strerror(code) for code in (errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.EAGAIN)]


def may_pass(task: object, task_run: object, state: State) -> bool:
    return any(text in str(state.data) for text in PASSING)


REPEATABLE: dict[str, Any] = {
    "cache_policy": NO_CACHE,
    "retries": 2,
    "retry_delay_seconds": [1, 10],
    "retry_condition_fn": may_pass,
}
