-- One row per tweet behind a user's interests, newest first within each rank.
SELECT tag_tweets.rank, tweets.tweet_id, tweets.text
FROM tag_tweets
INNER JOIN tweets USING (tweet_id)
WHERE tag_tweets.user_id = $user_id AND tweets.user_id = $user_id
ORDER BY tag_tweets.rank, tweets.kind = 'repost', tweets.created_at DESC, tweets.tweet_id DESC;
