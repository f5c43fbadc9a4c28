"""Taking things out again: users, tweets and whole imports."""
