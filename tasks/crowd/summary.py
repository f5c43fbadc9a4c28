"""What to tell the user about an import of labels."""

from collections import Counter

from ..core.counts import Count
from .labels import Labels

PROBLEMS_SHOWN = 10


def import_counts(counts: Counter[Count], *, gold: bool) -> dict[Count, int]:
    """The counts above zero, and those that the user is waiting for even if they are zero."""
    awaited = [Count.GOLD_ADDED] if gold else [Count.ITEMS_ADDED, Count.ANSWERS_ADDED]
    return {name: count for name, count in counts.items() if count or name in awaited}


def import_notes(read: list[Labels], counts: Counter[Count], *, gold: bool) -> list[str]:
    problems = [f"{x.source}, {where}: {what}." for x in read for where, what in x.problems]
    notes = problems[:PROBLEMS_SHOWN]
    if len(problems) > PROBLEMS_SHOWN:
        notes.append(f"The table crowd_problems lists all {len(problems):,}.")
    if counts[Count.ANSWERS_REPLACED]:
        notes.append(
            "Some workers' earlier answers were replaced. If two people share a name, "
            "import each one's file again with --worker NAME."
        )
    if gold and counts[Count.ITEMS_ADDED]:
        notes.append(
            f"No worker has answered {counts[Count.ITEMS_ADDED]:,} of these texts yet. Gold tests "
            "only the answers to exactly the same text, spaces included."
        )
    if counts[Count.ANSWERS_ADDED] or counts[Count.ANSWERS_REPLACED] or counts[Count.GOLD_ADDED]:
        notes.append("Score the workers and combine their answers: fieldmarks crowd aggregate")
    return notes
