"""Similar users at scale: python -m benchmarks.audiences_scale WORKSPACE USERS [--share SHARE]

The users of the tagged WORKSPACE are copied until there are about USERS. Each copy keeps a random
SHARE of the original's words and interests: 0.02 is about two tweets' worth.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from fieldmarks.tasks.grouping import find_audiences
from fieldmarks.tasks.warehouse.connection import connect
from fieldmarks.tasks.warehouse.migrations import migrate
from fieldmarks.tasks.workspace import Workspace

from .report_speed import print_peak_memory, timed

COPY = """
INSERT INTO {0} SELECT * REPLACE (user_id || '/' || $copy AS user_id) FROM source.{0}
WHERE hash({1} || $copy) % 1000 < 1000 * $share
"""


def fill(workspace: Workspace, source: Workspace, users: int, share: float) -> None:
    with connect(workspace) as db:
        db.execute(
            "ATTACH '{}' AS source (READ_ONLY)".format(str(source.results).replace("'", "''"))
        )
        originals = db.execute("SELECT count(*) FROM source.internal.user_scores").fetchall()[0][0]
        for copy in map(str, range(round(users / originals))):
            for table, sampled, kept in [
                ("internal.user_scores", "user_id", 1),
                ("user_stems", "user_id || stem", share),
                ("internal.tags", "user_id || key", share),
            ]:
                db.execute(COPY.format(table, sampled), {"copy": copy, "share": kept})
        print(f"{db.execute('SELECT count(*) FROM user_stems').fetchall()[0][0]:,} user_stems rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Workspace.find)
    parser.add_argument("users", type=int)
    parser.add_argument("--share", type=float, default=0.9)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        larger = Workspace(Path(folder))
        migrate(larger)
        fill(larger, args.workspace, args.users, args.share)
        timed("similar users and communities", lambda: find_audiences.fn(larger, False))
    print_peak_memory()


if __name__ == "__main__":
    main()
