"""Small workspaces for tests of what is kept and what goes. Every account here is invented."""

import base64
import gzip
import re

import duckdb

from fieldmarks.app.cli import main
from tests.ingest.helpers import write

ID = "1763493126518870021"
SECRET = "Zorblat met Owen at the velodrome in Leeds"
HERS = f"{ID},mara_kiln,2024-03-01T10:31:20Z,{SECRET}"
OTHERS = [
    "1763493126518870022,wren_velo,2024-03-02T10:31:00Z,Track cycling tonight at the velodrome",
    "1763493126518870023,tobi_tides,2024-04-02T10:31:00Z,Rockpooling and kayaking on the coast",
]


def tweets(path, *rows):
    return write(path, "\n".join(["id,author,created_at,text", *rows, ""]))


def labels(path, *rows):
    """Each row is an item, a worker and a text, whose first word is marked."""
    lines = [f'{i},{who},{text},"[[0, {text.index(" ")}, ""PER""]]"' for i, who, text in rows]
    return write(path, "\n".join(["item,worker,text,spans", *lines, ""]))


def conll(path, *texts):
    rows = ([f"{w}\t{'O' if i else 'B-PER'}\n" for i, w in enumerate(x.split())] for x in texts)
    return write(path, "\n".join(map("".join, rows)))


def command(workspace, *args):
    """A command that only reads, in this process."""
    return main(["--workspace", str(workspace.root), *map(str, args)])


def readable(path):
    """A file's bytes, and whatever compression would hide of them."""
    content = path.read_bytes()
    if path.suffix == ".html":
        for block in re.findall(rb'<script type="text/plain" [^>]*>([^<]*)', content):
            content += gzip.decompress(base64.b64decode(block))
    elif path.suffix == ".parquet":
        content += str(duckdb.sql(f"SELECT COLUMNS(*)::VARCHAR FROM '{path}'").fetchall()).encode()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as db:
            names = db.sql(
                "SELECT schema_name || '.' || table_name FROM duckdb_tables()"
            ).fetchall()
            for (name,) in names:
                rows = db.execute(f"SELECT COLUMNS(*)::VARCHAR FROM {name}").fetchall()
                content += str(rows).encode()
    return content.lower()


def holding(workspace, *traces):
    """The workspace's files that hold any of the traces."""
    files = [path for path in workspace.root.rglob("*") if path.is_file() and not path.is_symlink()]
    contents = {path: readable(path) for path in files if workspace.inbox not in path.parents}
    return [path for path, x in contents.items() if any(t.lower().encode() in x for t in traces)]
