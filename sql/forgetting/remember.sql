-- Keeps the hashes of what someone has asked to have forgotten. begin.sql goes on from these.
INSERT INTO internal.forgotten (kind, hash)
SELECT kind, sha256(key) FROM user_keys
EXCEPT
SELECT kind, hash FROM internal.forgotten;
