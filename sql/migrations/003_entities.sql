-- Crowd labels, their consensus, the studies, and the entities of stored tweets.
CREATE TABLE crowd_items (
    item_id VARCHAR NOT NULL,
    position BIGINT NOT NULL,
    name VARCHAR,
    tweet_id VARCHAR,
    text VARCHAR NOT NULL,
    token_starts INTEGER[] NOT NULL,
    token_ends INTEGER[] NOT NULL
);
COMMENT ON TABLE crowd_items IS 'One row per text that was given to workers.';
COMMENT ON COLUMN crowd_items.item_id IS 'A digest of the text, and which occurrence of that text in its file it is.';
COMMENT ON COLUMN crowd_items.position IS 'The order of import.';
COMMENT ON COLUMN crowd_items.name IS 'The id that its file gave it, if any.';
COMMENT ON COLUMN crowd_items.tweet_id IS 'The stored tweet that had this id or this text at import, if any.';
COMMENT ON COLUMN crowd_items.text IS 'What workers saw. CoNLL tokens are joined by spaces.';
COMMENT ON COLUMN crowd_items.token_starts IS 'Where each token starts, in code points from 0.';
COMMENT ON COLUMN crowd_items.token_ends IS 'Where each token ends, exclusive.';

CREATE TABLE crowd_answers (
    item_id VARCHAR NOT NULL,
    tweet_id VARCHAR,
    worker VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    spans STRUCT(start_char INTEGER, end_char INTEGER, label VARCHAR)[] NOT NULL,
    source VARCHAR NOT NULL
);
COMMENT ON TABLE crowd_answers IS 'One row per item and worker: their latest answer.';
COMMENT ON COLUMN crowd_answers.item_id IS 'The item in crowd_items.';
COMMENT ON COLUMN crowd_answers.tweet_id IS 'As in crowd_items.';
COMMENT ON COLUMN crowd_answers.worker IS 'The name in the file, or the number of a CoNLL column.';
COMMENT ON COLUMN crowd_answers.status IS 'answered, skipped, rejected or unreadable. Only the first counts as a vote.';
COMMENT ON COLUMN crowd_answers.spans IS 'Code points, end exclusive. Empty and answered means no entities.';
COMMENT ON COLUMN crowd_answers.source IS 'The file that it came from.';

CREATE TABLE crowd_gold (
    item_id VARCHAR NOT NULL,
    tweet_id VARCHAR,
    spans STRUCT(start_char INTEGER, end_char INTEGER, label VARCHAR)[] NOT NULL
);
COMMENT ON TABLE crowd_gold IS 'One row per item whose right answer is known.';
COMMENT ON COLUMN crowd_gold.item_id IS 'The item in crowd_items.';
COMMENT ON COLUMN crowd_gold.tweet_id IS 'As in crowd_items.';
COMMENT ON COLUMN crowd_gold.spans IS 'Code points, end exclusive.';

CREATE TABLE crowd_problems (source VARCHAR NOT NULL, location VARCHAR NOT NULL, problem VARCHAR NOT NULL);
COMMENT ON TABLE crowd_problems IS 'One row per span or answer that the latest import of a file left out.';
COMMENT ON COLUMN crowd_problems.source IS 'The file.';
COMMENT ON COLUMN crowd_problems.location IS 'Its line, record or task.';
COMMENT ON COLUMN crowd_problems.problem IS 'What was left out, and why.';

CREATE TABLE workers (
    worker VARCHAR NOT NULL,
    agreement DOUBLE NOT NULL,
    weight DOUBLE NOT NULL,
    voice DOUBLE NOT NULL,
    items INTEGER NOT NULL,
    spans INTEGER NOT NULL,
    gold_items INTEGER NOT NULL,
    gold_accuracy DOUBLE,
    gold_f1 DOUBLE,
    is_spam BOOLEAN NOT NULL
);
COMMENT ON TABLE workers IS 'One row per crowd worker, as of the last aggregation.';
COMMENT ON COLUMN workers.worker IS 'As in crowd_answers.';
COMMENT ON COLUMN workers.agreement IS 'By default, span F1 against trusted co-workers and gold, 0 to 1; 0.5 without evidence. Else WORKER-AGREE.';
COMMENT ON COLUMN workers.weight IS 'The agreement on a scale of 0 to 1, as it weights votes and training.';
COMMENT ON COLUMN workers.voice IS '1 as a rule; about 1/n for each of n copies; 0 for a spammer who is ignored.';
COMMENT ON COLUMN workers.items IS 'How many items they answered.';
COMMENT ON COLUMN workers.spans IS 'How many spans they marked.';
COMMENT ON COLUMN workers.gold_items IS 'How many of their items have a known answer.';
COMMENT ON COLUMN workers.gold_accuracy IS 'The share of those that they answered exactly.';
COMMENT ON COLUMN workers.gold_f1 IS 'Span F1 on those, 0 to 1.';
COMMENT ON COLUMN workers.is_spam IS 'Whether they score far below the better workers, on enough evidence.';

CREATE TABLE consensus (
    item_id VARCHAR NOT NULL,
    tweet_id VARCHAR,
    start_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL,
    label VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    confidence FLOAT NOT NULL
);
COMMENT ON TABLE consensus IS 'One row per entity that the last aggregation found. Spans never overlap.';
COMMENT ON COLUMN consensus.item_id IS 'The item in crowd_items.';
COMMENT ON COLUMN consensus.tweet_id IS 'As in crowd_items.';
COMMENT ON COLUMN consensus.start_char IS 'Code points into crowd_items.text, from 0.';
COMMENT ON COLUMN consensus.end_char IS 'Exclusive.';
COMMENT ON COLUMN consensus.label IS 'One of the labels that workers used.';
COMMENT ON COLUMN consensus.text IS 'The words of the span.';
COMMENT ON COLUMN consensus.confidence IS 'The probability of its least certain tag, 0 to 1.';

-- What training reads: each item's weight, and its tags' probabilities, token after token.
CREATE TABLE internal.consensus_tags (
    item_id VARCHAR NOT NULL,
    tweet_id VARCHAR,
    weight DOUBLE NOT NULL,
    probabilities FLOAT[] NOT NULL
);

-- At most one row: which labels the consensus was made from, and how.
CREATE TABLE internal.consensus_recipe (
    fingerprint VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    encoder VARCHAR NOT NULL
);

CREATE TABLE entities (
    tweet_id VARCHAR NOT NULL,
    start_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL,
    label VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    confidence FLOAT NOT NULL,
    model VARCHAR NOT NULL
);
COMMENT ON TABLE entities IS 'One row per entity that the recogniser found in a tweet.';
COMMENT ON COLUMN entities.tweet_id IS 'The tweet in tweets.';
COMMENT ON COLUMN entities.start_char IS 'Code points into tweets.text, from 0.';
COMMENT ON COLUMN entities.end_char IS 'Exclusive.';
COMMENT ON COLUMN entities.label IS 'PER, LOC, ORG or PRODUCT from the shipped model; else your own labels.';
COMMENT ON COLUMN entities.text IS 'The words of the span.';
COMMENT ON COLUMN entities.confidence IS 'The probability of its least certain tag, 0 to 1.';
COMMENT ON COLUMN entities.model IS 'The number of the model that found it, or shipped.';

-- One row per tweet that the recogniser has read, whether or not it found anything.
CREATE TABLE internal.extracted (
    tweet_id VARCHAR NOT NULL,
    text_digest UBIGINT NOT NULL,
    model_digest VARCHAR NOT NULL
);

CREATE TABLE learning_curve (
    sentences INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    f1 DOUBLE NOT NULL,
    deviation DOUBLE NOT NULL
);
COMMENT ON TABLE learning_curve IS 'One row per training size of the last learning curve.';
COMMENT ON COLUMN learning_curve.sentences IS 'How many were trained on.';
COMMENT ON COLUMN learning_curve.tokens IS 'Their tokens, averaged over repeats.';
COMMENT ON COLUMN learning_curve.f1 IS 'Mean entity F1 on the test sentences, 0 to 100.';
COMMENT ON COLUMN learning_curve.deviation IS 'Its standard deviation between repeats.';

CREATE TABLE worker_removals (
    removed VARCHAR NOT NULL,
    workers VARCHAR[] NOT NULL,
    agreement DOUBLE,
    answers INTEGER NOT NULL,
    f1 DOUBLE NOT NULL
);
COMMENT ON TABLE worker_removals IS 'One row per group of workers that the last worker study left out.';
COMMENT ON COLUMN worker_removals.removed IS 'nobody, best or worst.';
COMMENT ON COLUMN worker_removals.workers IS 'Their names.';
COMMENT ON COLUMN worker_removals.agreement IS 'Their mean agreement score.';
COMMENT ON COLUMN worker_removals.answers IS 'How many answers went with them.';
COMMENT ON COLUMN worker_removals.f1 IS 'Entity F1 of a recogniser trained without them, 0 to 100.';
