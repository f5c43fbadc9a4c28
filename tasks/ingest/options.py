"""What a user can say about a file that its content does not."""

from typing import Literal

from pydantic import BaseModel, Field

DateOrder = Literal["auto", "day-first", "month-first"]


class ImportOptions(BaseModel):
    """How to read the files. Every field may be left as it is."""

    author_column: str = Field(default="", description="The column that holds the author's handle.")
    text_column: str = Field(default="", description="The column that holds the tweet's text.")
    id_column: str = Field(default="", description="The column that holds the tweet's id.")
    date_column: str = Field(
        default="", description="The column that holds the tweet's date and time."
    )
    author: str = Field(default="", description="The handle for a file that has no author column.")
    date_order: DateOrder = Field(
        default="auto", description="How to read a date such as 01/02/2024."
    )
    encoding: str = Field(default="", description="The encoding of text files, such as cp1251.")

    def columns(self) -> dict[str, str]:
        """The columns that the user named, by the field of a format that each replaces."""
        named = {
            "handle": self.author_column,
            "text": self.text_column,
            "id": self.id_column,
            "time": self.date_column,
        }
        return {field: name for field, name in named.items() if name}

    def with_author(self) -> ImportOptions:
        """These options, for a file whose author is settled some other way."""
        return self.model_copy(update={"author": self.author or "known"})
