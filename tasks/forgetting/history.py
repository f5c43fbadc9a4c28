"""Taking forgotten names out of the run history that `fieldmarks serve` keeps.

This opens Prefect's SQLite file, not its API: the server may be stopped, and the API can neither
delete a run's events nor clear the pages that held them.
"""

import html
import json
import sqlite3
from contextlib import closing
from typing import Any

from ..db.connection import connect
from ..db.forgotten_names import ForgottenNames
from ..workspace import Workspace

WAIT_SECONDS = 60
# Of the events, only those of artifacts and failures quote what a run said.
CLEAN = """
BEGIN IMMEDIATE;
UPDATE flow_run SET parameters = blotted_json(parameters)
WHERE state_type IN ('COMPLETED', 'FAILED', 'CRASHED', 'CANCELLED') AND has_name(parameters);
UPDATE flow_run_state SET message = blotted(message) WHERE message != blotted(message);
UPDATE task_run_state SET message = blotted(message) WHERE message != blotted(message);
UPDATE log SET message = blotted(message) WHERE message != blotted(message);
DELETE FROM artifact WHERE has_name(data);
DELETE FROM artifact_collection WHERE has_name(data);
CREATE TEMP TABLE telling AS
SELECT id FROM events
WHERE (event LIKE '%.artifact%' OR event LIKE '%.Failed' OR event LIKE '%.Crashed')
    AND (has_name(payload) OR has_name(resource));
DELETE FROM event_resources WHERE event_id IN telling;
DELETE FROM events WHERE id IN telling;
COMMIT;
VACUUM;
PRAGMA wal_checkpoint(TRUNCATE);
"""


def clean_history(workspace: Workspace) -> None:
    """Blot the names in parameters and logs, and delete the summaries and events that hold them."""
    path = workspace.prefect_home / "prefect.db"
    if not path.exists():
        return
    with connect(workspace, read_only=True) as db:
        blotted = ForgottenNames(db).blotted

    def blot(value: Any) -> Any:
        """Any JSON value. Summaries are Markdown, with their punctuation as HTML entities."""
        if isinstance(value, dict):
            return {key: blot(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [blot(inner) for inner in value]
        if isinstance(value, str) and blotted(text := html.unescape(value)) != text:
            return blotted(text)
        return value

    def has_name(stored: object) -> bool:
        value = json.loads(stored) if isinstance(stored, str) else None
        return bool(blot(value) != value)

    with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as history:
        history.create_function("has_name", 1, has_name)
        history.create_function("blotted", 1, blot)
        history.create_function("blotted_json", 1, lambda text: json.dumps(blot(json.loads(text))))
        history.executescript(CLEAN)
