"""The openly licensed text that the POS tagger learns from."""

import html
import random
import re
from collections import defaultdict
from pathlib import Path

from .corpora import Tagged, read_columns, read_conllu, read_language_labels
from .tagger_teacher import UPOS, Partial

# ARK's tags and the universal tags that each can stand for. Any other leaves the word free.
ARK_TAGS = {
    "N": "NOUN PRON", "^": "PROPN ADJ", "V": "VERB AUX", "A": "ADJ DET", "R": "ADV PART ADJ PRON",
    "!": "INTJ", "D": "DET PRON", "P": "ADP SCONJ PART ADV", "&": "CCONJ", "T": "ADP ADV",
    "X": "PRON DET ADV", "O": "PRON DET", "L": "PRON AUX VERB", "$": "NUM ADJ NOUN",
    ",": "PUNCT SYM", "E": "SYM", "U": "X", "~": "X PUNCT", "@": "PROPN", "#": "X",
    "S": "NOUN PRON", "Z": "PROPN",
}  # fmt: skip
CLITIC = re.compile(r"(?i)(.*\w)(n['’]t|['’](?:s|m|d|ll|re|ve))")
TOKEN = re.compile(r"https?://\S+|[@#]?\w+(?:['’]\w+)*|[.!?]+|\S")
TWEET_FILES = ["btc/btc.train", "wnut17/wnut17train.conll", "wnut17/emerging.dev.conll"]


def split_clitics(sentence: Partial) -> Partial:
    """Split `don't` and `it's` as the treebanks do, leaving both halves' tags free."""
    words: Partial = []
    for word, tags in sentence:
        match = CLITIC.fullmatch(word)
        words += (
            [(half, UPOS) for half in match.groups()] if match else [(html.unescape(word), tags)]
        )
    return [(word, tags) for word, tags in words if word.strip() and len(word) < 40]


def trigrams(words: list[str]) -> set[tuple[str, ...]]:
    plain = [word.lower() for word in words if word.isalpha() and word != "RT"]
    return set(zip(plain, plain[1:], plain[2:], strict=False)) or {tuple(plain)}


def without_tweebank(tweets: list[Partial], data: Path) -> list[Partial]:
    """Drop tweets that share half their word trigrams with one of Tweebank's dev or test."""
    banned = [
        trigrams([word for word, _ in sentence])
        for path in sorted((data / "pos/tweebank").glob("*.conllu"))
        for sentence in read_conllu(path)
    ]
    holders = defaultdict(list)
    for grams in banned:
        for gram in grams:
            holders[gram].append(grams)

    def is_near(tweet: Partial) -> bool:
        own = trigrams([word for word, _ in tweet])
        others = (other for gram in own for other in holders[gram])
        return any(2 * len(own & other) >= min(len(own), len(other)) for other in others)

    return [tweet for tweet in tweets if tweet and not is_near(tweet)]


def treebanks(data: Path) -> list[Tagged]:
    files = ["ewt/en_ewt-ud-train.conllu", "pud/en_pud-ud-test.conllu"]
    return [sentence for name in files for sentence in read_conllu(data / "pos" / name)]


def ark_tweets(data: Path) -> list[Partial]:
    files = ["oct27.train", "oct27.dev", "daily547.conll"]
    tweets = [
        split_clitics([(word, ARK_TAGS.get(tag, "").split() or UPOS) for word, tag in sentence])
        for name in files
        for sentence in read_columns(data / "pos/ark-twpos" / name)
    ]
    return without_tweebank(tweets, data)


def untagged_tweets(data: Path) -> list[Partial]:
    texts = [
        " ".join(word for word, _ in sentence).replace("@ ", "@").replace("# ", "#")
        for name in TWEET_FILES
        for sentence in read_columns(data / "ner" / name)
    ]
    texts += read_language_labels(data).filter("english")["text"].to_list()
    rejoined = (
        re.sub(r" (n't|'s|'m|'d|'ll|'re|'ve)\b", r"\1", html.unescape(text)) for text in texts
    )
    tweets = [split_clitics([(word, UPOS) for word in TOKEN.findall(text)]) for text in rejoined]
    return without_tweebank(tweets, data)


def recase(word: str, style: float) -> str:
    """Tweets come in lower case, headline case and capitals; `style` in [0, 1) picks one."""
    if style < 0.5:
        return word.lower()
    return word[:1].upper() + word[1:] if style < 0.8 else word.upper()


def varied(sentence: Tagged, rng: random.Random) -> Tagged:
    """The sentence as cleaning leaves it (no links, mentions or emoji), often in another case."""
    kept = [
        (word, tag)
        for word, tag in sentence
        if not word.startswith(("@", "http")) and word != "RT" and (word.isascii() or tag != "SYM")
    ]
    style = rng.random() * 2
    return [(recase(word, style) if style < 1 else word, tag) for word, tag in kept] or sentence
