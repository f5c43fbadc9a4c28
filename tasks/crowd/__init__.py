"""Crowd labels: reading them, scoring the workers, and finding their consensus."""
