"""Who is alike: topics, nearest neighbours and communities."""
