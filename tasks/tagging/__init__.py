"""From each user's tweets to their tags, by three methods."""
