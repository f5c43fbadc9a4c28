"""From tagged words to each user's ranked tags."""
