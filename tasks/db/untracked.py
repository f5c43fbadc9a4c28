"""A migration: listing the reports and exports of a workspace from before they were listed."""

import re
from pathlib import Path

from ..core.digests import lists_digest
from ..core.outputs import Outputs, Permit
from ..core.whole_files import sha256
from ..workspace import Workspace

REPORT_MARK, EXPORT_MARK = b"<title>Fieldmarks report", b"Exported by Fieldmarks"
TABLES = "users|user_tags|similar_users|communities|tags_by_month|trends|tweets|tag_tweets|entities"
EXPORTED = re.compile(
    rf"(?:{TABLES})\.(?:csv|parquet)|fieldmarks\.xlsx|(?:similar_users|words-.+)\.gexf"
)


def opens_with(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return mark in file.read(2000)


def adopt_outputs(workspace: Workspace, keep_sensitive: bool) -> None:
    pages = [path for path in workspace.reports.rglob("*.htm*") if path.is_file()]
    found = [path for path in pages if opens_with(path, REPORT_MARK)]
    for notice in workspace.reports.rglob("ABOUT.txt"):
        if opens_with(notice, EXPORT_MARK):
            found += [path for path in notice.parent.iterdir() if EXPORTED.fullmatch(path.name)]
    outputs, permit = Outputs.of(workspace), Permit(lists_digest(workspace.root), keep_sensitive, 0)
    for path in filter(outputs.covers, found):
        outputs.add(path, permit, sha256(path))
