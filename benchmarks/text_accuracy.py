"""Candidate F1, the language filter and slang coverage: python -m benchmarks.text_accuracy DATA"""

import argparse
import json
from collections import Counter
from pathlib import Path

import polars as pl

from fieldmarks.tasks.core.settings import Settings
from fieldmarks.tasks.tagging.analyse import is_english
from fieldmarks.tasks.text.clean import clean
from fieldmarks.tasks.text.language import FOREIGN_BELOW
from fieldmarks.tasks.text.slang import load_slang
from fieldmarks.tasks.text.tagger import load_tagger
from training.corpora import read_conllu, read_language_labels, read_timelines

CANDIDATES = {"NOUN", "PROPN", "ADJ"}


def cleaned(tweets: pl.DataFrame) -> pl.DataFrame:
    return tweets.hstack(clean(tweets.with_columns(kind=pl.lit("original")), load_slang()))


def candidate_f1(path: Path) -> str:
    sentences = read_conllu(path)
    tags = load_tagger().tag(pl.Series([[word for word, _ in sentence] for sentence in sentences]))
    pairs = [
        (gold, ours)
        for sentence, own in zip(sentences, tags.to_list(), strict=True)
        for (word, gold), ours in zip(sentence, own, strict=True)
        if word.isalpha() and word != "RT"
    ]
    n = Counter((gold in CANDIDATES, ours in CANDIDATES) for gold, ours in pairs)
    f1 = 2 * n[True, True] / (2 * n[True, True] + n[True, False] + n[False, True])
    accuracy = sum(gold == ours for gold, ours in pairs) / len(pairs)
    return f"candidate F1 {f1:.2%}, UPOS accuracy {accuracy:.2%} on {len(pairs):,} words"


def users_filtered_rightly(data: Path, held_out: bool) -> str:
    tweets = cleaned(read_timelines(data, "everyday", held_out=held_out))
    users = (
        tweets.with_columns(handle="author", user_id="author")
        .group_by("author")
        .agg(english=is_english(Settings()))
    )
    return f"{(users['english'] == users['author'].str.contains('_en_')).sum()} of {len(users)}"


def tweets_dropped(data: Path) -> str:
    tweets = cleaned(read_language_labels(data))
    english, foreign = (
        (tweets.filter(side)["evidence"] < FOREIGN_BELOW).mean() for side in ("english", "foreign")
    )
    return f"{foreign:.1%} of foreign tweets, {english:.1%} of English ones"


def slang_coverage(data: Path) -> str:
    """Word by word: what the annotators changed against what cleaning changes."""
    tweets = json.loads((data / "slang/train_data.json").read_text(encoding="utf-8"))
    pairs = [pair for tweet in tweets for pair in zip(tweet["input"], tweet["output"], strict=True)]
    words = pl.DataFrame(pairs, schema=["text", "gold"], orient="row")
    words = cleaned(words.filter(pl.col("text").str.contains(r"^[\w']+$"), pl.col("text") != "RT"))
    given, gold = pl.col("text").str.to_lowercase(), pl.col("gold").str.replace_all(" ", "")
    ours = pl.col("words").str.to_lowercase().str.replace_all(" ", "")
    slang, standard = words.filter(gold != given), words.filter(gold == given)
    covered = slang.select((ours != given).mean()).item()
    same = slang.filter(ours != given, ours != "").select((ours == gold).mean()).item()
    expanded = standard.select(((ours != given) & (ours != "")).mean()).item()
    return (
        f"{covered:.1%} of {len(slang):,} non-standard tokens expanded or removed; {same:.1%} of "
        f"expansions are the annotators' own; {expanded:.2%} of other tokens rewritten"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true", help="leave the test splits alone")
    args = parser.parse_args()
    split = "dev" if args.dev else "test"
    tweebank = args.data / f"pos/tweebank/en-ud-tweet-{split}.fixed.conllu"
    print(f"Tweebank {split}:", candidate_f1(tweebank))
    print(f"EWT {split}:", candidate_f1(args.data / f"pos/ewt/en_ewt-ud-{split}.conllu"))
    print("Language filter, tuning users:", users_filtered_rightly(args.data, False))
    if not args.dev:
        print("Language filter, held-out users:", users_filtered_rightly(args.data, True))
        print("Slang:", slang_coverage(args.data))
    print("Dropped, tweet by tweet:", tweets_dropped(args.data))


if __name__ == "__main__":
    main()
