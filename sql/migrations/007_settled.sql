-- A settled dispute has a known answer, but tests nobody.
ALTER TABLE crowd_gold ADD COLUMN settled BOOLEAN DEFAULT false;
COMMENT ON COLUMN crowd_gold.settled IS 'Whether it settles a dispute. Then the consensus takes it, but no worker is scored against it.';
ALTER TABLE internal.given_gold ADD COLUMN settled BOOLEAN DEFAULT false;
COMMENT ON COLUMN workers.is_spam IS 'Whether they score far below their better co-workers, on enough evidence.';
