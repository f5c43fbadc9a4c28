-- SQLite. From version 1 of the store to version 2.

-- The completion code of a study whose owner has set none.
ALTER TABLE project ADD COLUMN study_code TEXT;
UPDATE project SET study_code = hex(randomblob(4));

-- Imported as gold, and never queued. Without its known answer, its state is `retired`.
ALTER TABLE items ADD COLUMN only_gold INTEGER NOT NULL DEFAULT 0;
UPDATE items SET only_gold = 1 WHERE state = 'gold' AND tweet_id IS NULL;

-- NULL, unless the owner gave or removed the known answer. Then `new`, until the warehouse is
-- found to have the same: from then on it is `seen`, and a later import may replace it.
-- Version 1 didn't say who gave an answer, so it is the owner's if it could have been.
ALTER TABLE items RENAME COLUMN warehouse_known TO owner_edit;
UPDATE items
SET owner_edit = CASE
    WHEN known IS NOT owner_edit OR state = 'settled' THEN 'new'
    WHEN NOT only_gold AND item IN (SELECT item FROM fair_items) THEN 'seen'
END;

-- Why a participant was given the completion code: goal, dry or paused. NULL until then.
-- Only participants from version 1 have a `completion_code` of their own.
ALTER TABLE workers ADD COLUMN ending TEXT;
ALTER TABLE workers ADD COLUMN from_prolific INTEGER NOT NULL DEFAULT 0;

CREATE INDEX released_hits ON hits (worker) WHERE state = 'released';
