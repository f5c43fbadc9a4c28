"""What to tell the user about an import of labels."""

from collections import Counter

from .labels import Labels

PROBLEMS_SHOWN = 10


def import_counts(counts: Counter[str], *, gold: bool) -> dict[str, int]:
    """The counts above zero, and those that the user is waiting for even if they are zero."""
    awaited = ["gold answers added"] if gold else ["items added", "answers added"]
    return {name: count for name, count in counts.items() if count or name in awaited}


def import_notes(read: list[Labels], counts: Counter[str], *, gold: bool) -> list[str]:
    problems = [f"{x.source}, {where}: {what}." for x in read for where, what in x.problems]
    notes = problems[:PROBLEMS_SHOWN]
    if len(problems) > PROBLEMS_SHOWN:
        notes.append(f"The table crowd_problems lists all {len(problems):,}.")
    if counts["answers replaced"]:
        notes.append(
            "Some workers' earlier answers were replaced. If two people share a name, "
            "import each one's file again with --worker NAME."
        )
    if gold and counts["items added"]:
        notes.append(
            f"No worker has answered {counts['items added']:,} of these texts yet. Gold tests "
            "only the answers to exactly the same text, spaces included."
        )
    if counts["answers added"] or counts["answers replaced"] or counts["gold answers added"]:
        notes.append("Score the workers and combine their answers: fieldmarks crowd aggregate")
    return notes
