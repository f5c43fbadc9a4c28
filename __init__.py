"""Interest tags and entities from tweets. docs/python.md describes these functions."""

from fieldmarks.app.api import categories, entities, open, tag
from fieldmarks.tasks.core.errors import UserError

__all__ = ["UserError", "categories", "entities", "open", "tag"]
