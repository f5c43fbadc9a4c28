"""The warehouse: connections, migrations, drafts, publishing, runs, and what it has forgotten."""
