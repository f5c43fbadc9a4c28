"""Build the table of usual spellings: python -m training.build_spellings DATA WORK

A word or phrase is spelled as most tuning accounts write it within a sentence, if five do. Any
other English word is in lower case if WordNet has it so.
"""

import argparse
from pathlib import Path

import polars as pl

from fieldmarks.tasks.screening.keys import tag_key
from fieldmarks.tasks.tagging.mentions import Sequence, find_terms, written
from fieldmarks.tasks.tagging.tokens import Tokens
from fieldmarks.tasks.text.language import unigrams
from fieldmarks.tasks.text.lexicon import load_lexicon
from fieldmarks.tasks.text.lists import DATA

from .timelines import tuning_tokens

FEWEST_ACCOUNTS = 5
# Headlines and titles lend capitals to plain words, so lower case wins with this share.
LOWER_SHARE = 0.25
SPELLING, LOWER = pl.col("spelling"), pl.col("spelling").str.to_lowercase()


def as_written(tokens: Tokens) -> pl.DataFrame:
    """spelling, and how many accounts write it in any letter case."""
    none = pl.DataFrame(schema={"start": pl.Int64, "end": pl.Int64})
    found = find_terms(Sequence(tokens), load_lexicon().names, none)
    after_stop = tokens.words.is_in([*".!?:"]).gather(tokens.table["word"]).shift(1)
    table = tokens.table.select("user", is_first=pl.col("after_gap") | after_stop)
    uses = found.hstack(table[found["start"]]).with_columns(spelling=written(found, tokens))
    uses = uses.filter(~pl.col("is_first"), ~SPELLING.str.starts_with("#"))
    counted = uses.group_by("spelling").agg(users=pl.col("user").n_unique())
    counted = counted.with_columns(total=pl.col("users").sum().over(LOWER))
    is_lower = (SPELLING == LOWER) & (pl.col("users") >= LOWER_SHARE * pl.col("total"))
    ordered = counted.sort(is_lower, "users", "spelling", descending=True)
    return ordered.filter(LOWER.is_first_distinct(), pl.col("users") >= FEWEST_ACCOUNTS)


def from_wordnet(folder: Path) -> pl.DataFrame:
    """spelling and zipf, for the English words that it has, and their inflections."""
    lines = (
        x.split()
        for path in folder.glob("data.*")
        for x in path.read_text().splitlines()
        if x[0] != " "
    )
    lemmas = {word.partition("(")[0] for x in lines for word in x[4 : 4 + 2 * int(x[3], 16) : 2]}
    plain = pl.DataFrame({"spelling": [x for x in lemmas if x.islower()]}).select(tag_key(SPELLING))
    english = unigrams().filter(pl.col("zipf") > 0).select("zipf", spelling="word")
    is_inflected = SPELLING.str.contains(r"^[a-z]{3,}(?:ing|ed|est)$")
    is_plain = tag_key(SPELLING).is_in(plain.to_series().implode()) | is_inflected
    return english.filter(is_plain, ~SPELLING.str.contains("'"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    parts = [as_written(tuning_tokens(args.data, args.work)), from_wordnet(args.wordnet)]
    ordered = pl.concat(parts, how="diagonal").sort(
        "total", "zipf", "spelling", descending=True, nulls_last=True
    )
    table = ordered.filter(LOWER.is_first_distinct()).select(
        "spelling", is_usual=tag_key(SPELLING).is_first_distinct()
    )
    table.sort("spelling").write_parquet(DATA / "spellings.parquet", compression_level=19)


if __name__ == "__main__":
    main()
