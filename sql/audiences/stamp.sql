INSERT INTO internal.audience_recipe VALUES ($fingerprint, $keep_sensitive);
