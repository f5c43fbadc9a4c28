"""What a user can say about a file that its content does not."""

from pydantic import BaseModel, Field


class ImportOptions(BaseModel):
    """How to read the files. Every field may be left empty."""

    author_column: str = Field("", description="The column that holds the author's handle.")
    text_column: str = Field("", description="The column that holds the tweet's text.")
