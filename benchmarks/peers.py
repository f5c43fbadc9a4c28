"""Other ways to tag a user's tweets, each used as its own documentation suggests."""

import html
import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import combinations
from pathlib import Path

from training.checkpoints import resave

Peer = Callable[[list[str]], list[str]]
TOP = 10


def plain_texts(tweets: list[str]) -> list[str]:
    """The least that anyone would do first: no replies, links, mentions or RT marks."""
    own = (html.unescape(tweet) for tweet in tweets if not tweet.startswith("@"))
    return [
        text for tweet in own if (text := re.sub(r"https?://\S+|@\w+:?|^RT\b", "", tweet).strip())
    ]


def yake_peer(_: Path) -> Peer:
    import yake

    extractor = yake.KeywordExtractor(lan="en", n=2, top=TOP)
    return lambda texts: [tag for tag, _ in extractor.extract_keywords("\n".join(texts))]


def keybert_peer(_: Path) -> Peer:
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    return lambda texts: [tag for tag, _ in model.extract_keywords("\n".join(texts), top_n=TOP)]


def pytextrank_peer(_: Path) -> Peer:
    import pytextrank  # noqa: F401 - registers the pipe
    import spacy

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("textrank")
    return lambda texts: [phrase.text for phrase in nlp("\n".join(texts))._.phrases[:TOP]]


def default_size_tagger(data: Path, work: Path) -> Path:
    """A tagger of Stanza's default size, trained just enough to mark plausible candidates.

    It lacks the character language models of Stanza's stock tagger, and so is faster than that.
    """
    from stanza.models import tagger

    from fieldmarks.tasks.text.lists import DATA

    model = work / "default-size/tagger.pt"
    if not model.exists():
        model.parent.mkdir(parents=True, exist_ok=True)
        vectors = model.with_name("vectors.pt")
        vectors.write_bytes((DATA / "vectors.pt").read_bytes())
        treebank = data / "pos/pud/en_pud-ud-test.conllu"
        options = "--shorthand en_pud --lang en --batch_size 16 --max_steps 60 --eval_interval 60"
        paths = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", model.parent]
        paths += ["--save_name", model.name, "--wordvec_pretrain_file", vectors]
        tagger.main([*options.split(), *map(str, paths)])
        resave(model)
    return model


def plain_recipe_peer(work: Path) -> Peer:
    """`stanza.Pipeline` on words that a regular expression split, then networkx for each user."""
    import networkx as nx
    import Stemmer

    from fieldmarks.tasks.text.stanza_model import stanza_pipeline

    pipeline = stanza_pipeline(str(work / "default-size/tagger.pt"))
    stemmer = Stemmer.Stemmer("porter")

    def tag(texts: list[str]) -> list[str]:
        weights: Counter[tuple[str, ...]] = Counter()
        for tweet in pipeline([re.findall(r"[\w#']+|\S", text) for text in texts]).sentences:
            words = [w.text.lower() for w in tweet.words if w.upos in ("NOUN", "PROPN", "ADJ")]
            weights.update(combinations(sorted(set(stemmer.stemWords(words))), 2))
        graph = nx.Graph((a, b, {"weight": weight}) for (a, b), weight in weights.items())
        return [stem for stem, _ in Counter(nx.pagerank(graph)).most_common(TOP)]

    return tag


PEERS = {
    "plain recipe": plain_recipe_peer,
    "YAKE": yake_peer,
    "pytextrank": pytextrank_peer,
    "KeyBERT": keybert_peer,
}


@cache
def load_peer(name: str, work: Path) -> Peer:
    import torch

    torch.set_num_threads(1)
    return PEERS[name](work)


def peer_tags(name: str, work: Path, tweets: list[str]) -> list[str]:
    texts = plain_texts(tweets)
    return load_peer(name, work)(texts) if texts else []
