-- Remembers the wording of the `barred` texts, for copies that come without their id.
INSERT INTO internal.forgotten (kind, hash)
SELECT 'text', sha256(wording(text)) FROM barred
EXCEPT
SELECT kind, hash FROM internal.forgotten;
