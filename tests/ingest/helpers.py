"""Reading and importing files in tests. Every account here is invented."""

import json
from contextlib import ExitStack
from pathlib import Path

from fieldmarks.tasks.db.connection import connect
from fieldmarks.tasks.ingest.fetching.queries import overview
from fieldmarks.tasks.ingest.fetching.tasks import fetch_batch, plan_fetch, plan_refresh
from fieldmarks.tasks.ingest.importing import add_files
from fieldmarks.tasks.ingest.options import ImportOptions
from fieldmarks.tasks.ingest.readers.reading import read_tweets, sources_in

SAMPLES = Path(__file__).parent / "samples"
TWEETS = """
    SELECT tweet_id, handle, strftime(created_at, '%Y-%m-%dT%H:%M:%SZ'), kind, text
    FROM tweets ORDER BY ALL
"""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def v1(id, account, handle, text, day=1, **more):
    created_at = f"Tue Jun {day:02} 06:00:00 +0000 2021"
    if day != 1:
        created_at = f"2021-06-{day:02}T06:00:00Z"
    user = {"id_str": str(account), "screen_name": handle}
    return {"id_str": str(id), "created_at": created_at, "text": text, "user": user, **more}


def read(path, **options):
    """A file's tweets, as (id, handle, time, kind, text), and its unreadable (line, reason)."""
    tweets, unreadable = [], []
    with ExitStack() as stack:
        for source in sources_in(path, stack):
            for batch in read_tweets(source, ImportOptions(**options)):
                unreadable += batch.unreadable
                tweets += [
                    (id, handle, time and time.strftime("%Y-%m-%d %H:%M:%S"), kind, text)
                    for id, _, handle, time, kind, text in batch.rows.rows()
                ]
    return tweets, sorted(unreadable)


def load(workspace, *paths, **options):
    return add_files(workspace, list(paths), ImportOptions(**options))


def rows(workspace, sql=TWEETS):
    with connect(workspace) as db:
        return db.execute(sql).fetchall()


def column(workspace, sql):
    return sorted(value for (value,) in rows(workspace, sql))


def files_holding(workspace, text):
    """The workspace's files that have `text` among their bytes, in any letter case."""
    files = [path for path in workspace.root.rglob("*") if path.is_file()]
    return [path for path in files if text.lower().encode() in path.read_bytes().lower()]


def carried_out(plan):
    for done in plan.batches():
        fetch_batch.fn(plan, done)
    return plan


def fetch(workspace, platform, *handles, limit=200, budget=None):
    return carried_out(plan_fetch.fn(workspace, platform, list(handles), limit, budget, print))


def refresh(workspace, platform):
    return carried_out(plan_refresh.fn(workspace, platform, overview(workspace)[1], print))


def texts(workspace):
    return column(workspace, "SELECT text FROM tweets")
