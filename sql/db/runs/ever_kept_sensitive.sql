-- One row: whether any run has published sensitive tags.
SELECT EXISTS (FROM runs WHERE (settings ->> 'keep_sensitive') = 'true');
