"""Failures that the user can put right."""

import errno


class UserError(Exception):
    """Its message names the cause and what to do, and is shown without a traceback."""


def advice(error: BaseException) -> str | None:
    """What to tell the user about a failure, or None if it is a fault of ours."""
    if isinstance(error, UserError):
        return str(error)
    # DuckDB, Polars and Arrow each wrap a full disk in an exception of their own.
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if full or any(text in str(error) for text in ("No space left on device", "File too large")):
        return "The disk is full. Free some space and run again; the last results are intact."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return None
