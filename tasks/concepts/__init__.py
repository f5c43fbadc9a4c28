"""What tweets mean: the concepts that they name, and the categories that they are about."""
