-- One row per forgotten user's key or handle, hashed.
SELECT hash FROM internal.forgotten WHERE kind IN ('user', 'handle');
