-- Version 1 of the annotation page's SQLite store, which the later files alter. Spans are JSON,
-- [[first token, token after, label], …], sorted and without spaces, so that equal answers are
-- equal text.

-- One row. The queue's rules are copied here, so that every process counts alike.
CREATE TABLE project (
    owner_secret TEXT NOT NULL,
    study_secret TEXT NOT NULL,
    labels TEXT NOT NULL DEFAULT '[]',
    workers_per_item INTEGER NOT NULL DEFAULT 0,
    most_workers_per_item INTEGER NOT NULL DEFAULT 0,
    queued INTEGER NOT NULL DEFAULT 0,  -- tweets, ever: what the label budget counts
    revision INTEGER NOT NULL DEFAULT 0,  -- rises when past answers must be scored anew
    loop_note TEXT NOT NULL DEFAULT ''
);

CREATE TABLE items (
    item INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id TEXT NOT NULL UNIQUE,  -- as in the warehouse's crowd_items
    tweet_id TEXT,
    text TEXT NOT NULL,
    offsets TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',  -- open, agreed, disputed, settled or gold
    wanted INTEGER NOT NULL DEFAULT 0,  -- how many more workers may be given it now
    known TEXT,  -- the right answer to a gold or settled item
    warehouse_known TEXT,  -- that answer as the warehouse was last seen to have it
    shown INTEGER NOT NULL DEFAULT 0  -- times, as a gold item
);
CREATE INDEX items_wanted ON items (item) WHERE wanted > 0;
CREATE INDEX items_by_state ON items (state);
CREATE INDEX gold_in_turn ON items (known = '[]', shown) WHERE state = 'gold';

-- Known answers that a worker could give. One with a label that the page lacks would fail them all.
CREATE VIEW fair_items AS
SELECT items.*
FROM items
WHERE known IS NOT NULL AND NOT EXISTS (
    SELECT 1
    FROM json_each(items.known) AS span
    WHERE json_extract(span.value, '$[2]') NOT IN (
        SELECT label.value FROM project, json_each(project.labels) AS label
    )
);

CREATE TABLE workers (
    worker INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    secret TEXT NOT NULL UNIQUE,
    participant TEXT UNIQUE,  -- a panel's id for them
    completion_code TEXT,
    -- active; paused; or cleared, which only the owner can pause again
    state TEXT NOT NULL DEFAULT 'active',
    reason TEXT NOT NULL DEFAULT '',
    hits INTEGER NOT NULL DEFAULT 0,
    agreement REAL,
    gold_items INTEGER NOT NULL DEFAULT 0,
    gold_accuracy REAL
);

CREATE TABLE hits (
    hit INTEGER PRIMARY KEY AUTOINCREMENT,
    worker INTEGER NOT NULL REFERENCES workers,
    state TEXT NOT NULL DEFAULT 'held',  -- held, released or submitted
    expires_at REAL NOT NULL
);
CREATE UNIQUE INDEX one_hit_at_a_time ON hits (worker) WHERE state = 'held';

-- One row per item that a worker was ever shown. Its key is why nobody gets a tweet twice.
CREATE TABLE slots (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    worker INTEGER NOT NULL REFERENCES workers,
    hit INTEGER NOT NULL REFERENCES hits,
    position INTEGER NOT NULL,
    PRIMARY KEY (item, worker)
) WITHOUT ROWID;
CREATE INDEX slots_by_hit ON slots (hit);

CREATE TABLE answers (
    answer INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    worker INTEGER NOT NULL REFERENCES workers,
    spans TEXT NOT NULL,
    UNIQUE (item, worker)
);
CREATE INDEX answers_by_worker ON answers (worker);
