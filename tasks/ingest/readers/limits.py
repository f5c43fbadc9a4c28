"""The largest input that is read, set far above real use. docs/importing.md lists the limits."""

MB = 1 << 20

RECORD_BYTES = 16 * MB  # The largest API page is about 2 MB.
QUOTED_ROW_BYTES = 1 * MB  # How far to look for the end of a quoted cell.
TEXT_CHARACTERS = 100_000  # X allows 25,000.
NAME_CHARACTERS = 300
COLUMNS = 2_000
ROWS_ABOVE_HEADER = 50
JSON_DEPTH = 1_000
PACKING_DEPTH = 3  # A gz in a zip in a zip.
ZIP_MEMBERS = 500_000  # An archive has one for each picture.
EXPANSION = 200  # Tweets pack to between a third and a thirtieth of their size.
FREE_EXPANSION_BYTES = 100 * MB  # Anything may unpack to this much.
WORKBOOK_BYTES = 1024 * MB  # Unpacked.

# Not limits: how much is read at a time, which is what bounds memory.
BLOCK_BYTES = 16 * MB
BATCH_ROWS = 100_000
SAMPLE_ROWS = 200  # Enough to see what a table's columns hold.
