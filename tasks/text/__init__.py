"""From a tweet's text to its tagged words."""
