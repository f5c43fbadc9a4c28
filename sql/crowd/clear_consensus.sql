-- Empties the workers' scores and the consensus. How they were made is kept, for next time.
DELETE FROM workers;
DELETE FROM consensus;
DELETE FROM internal.consensus_tags;

UPDATE internal.consensus_recipe SET fingerprint = '', is_in_doubt = false;
