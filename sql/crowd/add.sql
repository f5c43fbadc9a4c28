-- Stores one file's labels, after changes.sql.
INSERT INTO crowd_items BY NAME
WITH same_text AS (
    SELECT
        text,
        min(tweet_id) AS tweet_id
    FROM tweets
    SEMI JOIN new_items USING (text)
    GROUP BY text
)

SELECT
    new_items.* REPLACE (
        new_items.position + (SELECT coalesce(max(position) + 1, 0) FROM crowd_items) AS position
    ),
    -- Linked to its tweet, an item is forgotten with it.
    coalesce(named.tweet_id, same_text.tweet_id) AS tweet_id
FROM new_items
ANTI JOIN crowd_items USING (item_id)
LEFT JOIN same_text ON new_items.text = same_text.text
-- Items are often numbered 1, 2, 3, and so are the tweets of small tables.
LEFT JOIN tweets AS named
    ON new_items.name = named.tweet_id AND (new_items.text = named.text OR length(named.tweet_id) > 9);

DELETE FROM crowd_answers
USING changed_answers AS changed
WHERE crowd_answers.item_id = changed.item_id AND crowd_answers.worker = changed.worker;

INSERT INTO crowd_answers BY NAME
SELECT
    changed_answers.* EXCLUDE (replaces),
    crowd_items.tweet_id,
    $source AS source
FROM changed_answers
INNER JOIN crowd_items USING (item_id);

DELETE FROM crowd_gold WHERE item_id IN (SELECT item_id FROM new_gold);

INSERT INTO crowd_gold BY NAME
SELECT
    new_gold.*,
    crowd_items.tweet_id
FROM new_gold
INNER JOIN crowd_items USING (item_id)
WHERE new_gold.spans IS NOT NULL;

DELETE FROM crowd_problems WHERE source = $source;

INSERT INTO crowd_problems
SELECT $source, location, problem FROM new_problems;
