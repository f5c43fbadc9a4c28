-- One row: whether some tweets have made-up ids and others real ones.
SELECT count(DISTINCT starts_with(tweet_id, 'made:')) = 2 AS has_both FROM tweets;
