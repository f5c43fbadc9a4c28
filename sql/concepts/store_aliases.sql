-- Replaces the aliases that searches look up.
DELETE FROM internal.aliases;
INSERT INTO internal.aliases SELECT md5_number_lower(key), concept FROM keyed ORDER BY ALL;
