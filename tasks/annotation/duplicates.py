"""Telling when a tweet is nearly one that workers have already been given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

ALIKE = 0.6  # the share of their words that two near-duplicates have in common, at least


def telling_words(tokens: Sequence[str]) -> frozenset[str]:
    """Without what changes between the copies of a template: links, mentions, numbers, case."""
    words = (token.lower().lstrip("#") for token in tokens if not token.startswith(("@", "http")))
    return frozenset(word for word in words if word[:1].isalpha() and word != "rt")


class Distinct:
    """A growing set of texts, no new one of which is alike to an earlier one.

    Likeness is Jaccard's, and exact. Two alike texts must share one of their first few words in
    any fixed order (prefix filtering), so only those are indexed.
    """

    def __init__(self, known: Iterable[Sequence[str]] = ()) -> None:
        self._by_word: dict[str, list[frozenset[str]]] = defaultdict(list)
        for tokens in known:
            self._remember(telling_words(tokens))

    def admit(self, tokens: Sequence[str]) -> bool:
        """Add the text, unless it has no words or is a near-duplicate."""
        words = telling_words(tokens)
        others = (other for word in _prefix(words) for other in self._by_word.get(word, ()))
        if not words or any(len(words & x) >= ALIKE * len(words | x) for x in others):
            return False
        self._remember(words)
        return True

    def _remember(self, words: frozenset[str]) -> None:
        for word in _prefix(words):
            self._by_word[word].append(words)


def _prefix(words: frozenset[str]) -> list[str]:
    # Long words first: they are the rare ones, so their lists stay short.
    return sorted(words, key=lambda x: (-len(x), x))[: len(words) - int(ALIKE * len(words)) + 1]
