"""From the way that an analyst names a group of users to their ids."""

import os
import re
from pathlib import Path

from ..core.errors import UserError
from ..core.handles import bare_name
from ..db.results import Connection, rows

FILE_NAME = re.compile(r"(?i)[.~]*/.*|.*\.(?:txt|csv|tsv|xlsx)")


def listed_names(group: str) -> list[str]:
    # Unlike Path.is_file, this takes a list of handles that is too long to be a file's name.
    if FILE_NAME.fullmatch(group) or os.path.isfile(group):  # noqa: PTH113
        from ..ingest.readers.handle_file import listed_handles

        return listed_handles(Path(group).expanduser())
    return re.findall(r"[^\s,;]+", group)


def shortened(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def find_group(db: Connection, group: str) -> tuple[set[str], list[str]]:
    """The ids of its users who have interests, and the names that match no such user."""
    if number := re.fullmatch(r"(?i)community:(\d{1,9})", group):
        if members := rows(db, "audiences/member_ids", community=int(number[1])):
            return {row["user_id"] for row in members}, []
        raise UserError(f"There is no community {number[1]}. See `fieldmarks communities`.")
    names = listed_names(group)
    spelled = [bare_name(name).lower() for name in names]
    found = rows(db, "audiences/find_members", typed=names, spelled=spelled)
    if not found:
        raise UserError(f"No user with interests goes by {shortened(names) or 'an empty name'}.")
    return {row["user_id"] for row in found}, sorted(set(names) - {row["typed"] for row in found})


def find_groups(
    db: Connection, first: str, second: str | None
) -> tuple[list[str], list[str] | None, list[str]]:
    """Each group's user ids, and notes on who was left out."""
    ours, unknown = find_group(db, first)
    theirs, also_unknown = (set(), []) if second is None else find_group(db, second)
    notes, both = [], ours & theirs
    if missing := unknown + also_unknown:
        notes.append(f"Left out, as unknown or without interests: {shortened(missing)}.")
    if both:
        notes.append(f"Left out, as in both groups: {len(both):,}.")
        if both in (ours, theirs):
            raise UserError(
                "One group lies within the other. Name one group alone to compare it with "
                "everyone else, or take its users out of the other."
            )
    return sorted(ours - both), sorted(theirs - both) or None, notes
