-- Notes what IDF and TF-IDF have just been made from.
DELETE FROM internal.idf_recipe;
INSERT INTO internal.idf_recipe VALUES ($fingerprint);
