"""Fetching accounts' tweets from X, Bluesky and Mastodon."""
