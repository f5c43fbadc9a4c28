"""Tweets in: from files (`readers`), and from services (`fetching`)."""
