"""Write the language filter's unigram table: python -m training.build_unigrams

Frequencies are those of wordfreq (Robyn Speer, CC BY-SA 4.0).
"""

import math
from pathlib import Path

import polars as pl
import wordfreq

TABLE = Path(__file__).parents[1] / "tasks/text/data/unigrams.parquet"
RIVALS = "ca cs da de es fi fil fr hu id it ms nb nl pl pt ro sh sv tr vi".split()
ENGLISH_WORDS, RIVAL_WORDS = 70_000, 7_000
FLOOR = 1e-7  # Added to both frequencies, so that rare words say little.
LIMIT = 4.0  # No one word decides a tweet.


def main() -> None:
    english = wordfreq.get_frequency_dict("en")
    rivals = [wordfreq.get_frequency_dict(language, "small") for language in RIVALS]
    common = set(wordfreq.top_n_list("en", ENGLISH_WORDS))
    words = common.union(*(wordfreq.top_n_list(language, RIVAL_WORDS) for language in RIVALS))
    rows = []
    for word in sorted(word for word in words if word.replace("'", "").isalpha()):
        rival = sum(frequencies.get(word, 0) for frequencies in rivals) / len(rivals)
        ratio = math.log((english.get(word, 0) + FLOOR) / (rival + FLOOR))
        zipf = math.log10(english[word]) + 9 if word in common else 0
        rows.append((word, round(10 * max(-LIMIT, min(LIMIT, ratio))), round(10 * zipf)))
    schema = {"word": pl.String, "evidence": pl.Int8, "zipf": pl.Int8}
    table = pl.DataFrame(rows, schema=schema, orient="row")
    table.filter(pl.col("word").str.contains(r"^[\p{Latin}']+$")).write_parquet(
        TABLE, compression_level=19
    )


if __name__ == "__main__":
    main()
