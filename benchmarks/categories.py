"""Score tweets' categories on X-Topic, which people labelled: python -m benchmarks.categories DATA

It is micro-F1 on the ten of its labels that match top categories. Nothing is tuned on it.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

import fieldmarks

MATCHING = {
    "sports": {"sport"},
    "music": {"music"},
    "film_tv_&_video": {"film and tv"},
    "gaming": {"gaming"},
    "food_&_dining": {"food and drink"},
    "fashion_&_style": {"fashion and beauty"},
    "travel_&_adventure": {"travel"},
    "business_&_entrepreneurs": {"business and finance"},
    "science_&_technology": {"science", "technology"},
    "fitness_&_health": {"fitness", "health and medicine"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    tweets = pl.read_ndjson(parser.parse_args().data / "categories/x-topic-en.jsonl")
    found = fieldmarks.categories(tweets["text"])
    said = np.array([[bool(ours & set(own)) for ours in MATCHING.values()] for own in found])
    real = tweets.select(*MATCHING).to_numpy() == 1
    right = (said & real).sum()
    print(f"{len(tweets)} tweets: micro-F1 {200 * right / (said.sum() + real.sum()):.1f}")
    print(f"Precision {100 * right / said.sum():.1f}, recall {100 * right / real.sum():.1f}")


if __name__ == "__main__":
    main()
