"""What every feature needs: errors, settings, locks, digests, and small files."""
