-- The labelling loop's history. Live answers are in the annotation page's own store.
CREATE TABLE labelling_rounds (
    round INTEGER NOT NULL,
    finished_at TIMESTAMPTZ NOT NULL,
    model VARCHAR,
    items INTEGER NOT NULL,
    f1 DOUBLE,
    gain DOUBLE,
    error DOUBLE,
    queued INTEGER NOT NULL,
    outcome VARCHAR NOT NULL
);
COMMENT ON TABLE labelling_rounds IS 'One row per time that the labelling loop chose tweets, or chose to stop.';
COMMENT ON COLUMN labelling_rounds.round IS 'From 1.';
COMMENT ON COLUMN labelling_rounds.finished_at IS 'When.';
COMMENT ON COLUMN labelling_rounds.model IS 'The model trained on the labels so far; NULL while they are too few, and tweets are drawn at random.';
COMMENT ON COLUMN labelling_rounds.items IS 'How many items had been labelled.';
COMMENT ON COLUMN labelling_rounds.f1 IS 'The model''s entity F1 on the held-out items, 0 to 100.';
COMMENT ON COLUMN labelling_rounds.gain IS 'Its lead over a model trained on the earlier half of the labels; NULL while too little is held out.';
COMMENT ON COLUMN labelling_rounds.error IS 'The standard error of that lead.';
COMMENT ON COLUMN labelling_rounds.queued IS 'How many tweets were added to the queue.';
COMMENT ON COLUMN labelling_rounds.outcome IS 'queued, or why not: flat, budget or exhausted.';
