-- Stores the workers' scores and the consensus, after clear_consensus.sql. `new_spans` counts
-- tokens, from 0.
DELETE FROM internal.consensus_recipe;

INSERT INTO workers BY NAME
SELECT * FROM new_workers ORDER BY agreement DESC;

INSERT INTO consensus
SELECT
    item_id,
    items.tweet_id,
    items.token_starts[new_spans.first + 1] AS start_char,
    items.token_ends[new_spans.after] AS end_char,
    new_spans.label,
    substring(items.text, start_char + 1, end_char - start_char) AS span_text,
    new_spans.confidence
FROM new_spans
INNER JOIN crowd_items AS items USING (item_id)
ORDER BY items.position, start_char;

INSERT INTO internal.consensus_tags BY NAME
SELECT
    new_tags.*,
    crowd_items.tweet_id
FROM new_tags
INNER JOIN crowd_items USING (item_id);

INSERT INTO internal.consensus_recipe VALUES ($fingerprint, $method, $scoring, $encoder, $code, false);
