"""From a tweet's text to its words."""

import re
from itertools import product
from string import ascii_lowercase

import polars as pl

from .coded import Coded
from .language import english_frequencies, word_evidence
from .marks import all_marks
from .slang import Slang

# A word that runs into a closing ellipsis was probably cut short by the platform.
CUT_WORD = r"[\p{Latin}\d#@_'’-]*"
LINKS_TO_END = r"(?:\s+https?://\S*)*$"
LINK = r"(?i)https?://\S*"
EMOJI = r"[\d#*]\x{FE0F}?\x{20E3}|[\p{Extended_Pictographic}\p{Emoji_Modifier}\x{FE0E}\x{FE0F}]"
INVISIBLE = r"\p{Cf}"
FACE = r"[>}]?[:;=]['^o-]?(?:[)(\]\[/\\|*$@]+|(?:[DPpOoSsXxb3]+|d)\b)|</?3+\b"
LETTER_FACE = (
    r"[xX]-?[dD]+|x[pP]|[8B]-?\)+|D[:;=]|[oO0][._][oO0]|[TxXuUvV;]_+[TxXuUvV;]|T\.T|\\[om]/"
)
ADDRESS = (
    r"[\w.+-]+@[\w-]+\.[\w.]+|(?i:www\.)\S+|[\w.-]+\.[a-z]{2,4}/\S*"
    r"|[\w.-]+\.(?:com|org|net|gov|edu|co\.uk)\b"
)
MENTION = r"\B@\w+(?:[.-]\w+)*(?:@[\w.-]+)?(?:'s\b|:)?"
REMOVED = rf"^(?:{LETTER_FACE}|RT:?|rt|MT:)[.!,]*$|{ADDRESS}|{MENTION}|{FACE}|\bRT\b@\w+:?"
LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
TOKEN = "|".join(
    [
        r"#\w*\p{L}\w*",
        r"(?:\p{L}\.){2,}|\b\p{Lu}(?:\.\p{Lu})+\b|[CF](?:\+\+|#)|\w+\.js\b|\b[wb]/[oc]?\B|\bw/o\b",
        r"\d+(?:[.,:/]\d+)+\w*",
        rf"{LETTERS}(?:['&*_-]{LETTERS})*",
        r"'s\b|\.+|[!?]+|\S",
    ]
)
CLITIC = r"(?i)(\w)(n't|'(?:s|m|d|ll|re|ve))\b"
STRETCH = re.compile(r"([a-z])\1{2,}", re.IGNORECASE)
# Stands for something removed, until it becomes the second space that marks a gap.
GAP = "~"


def unstretch(word: str, slang: Slang) -> str:
    """`goooood` as `good` and `sooo` as `so`: the commonest word among the shortened spellings."""
    parts = STRETCH.split(word)
    if len(parts) > 9 or (word.isupper() and len(word) <= 4) or not word.isalpha():
        return word
    choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
    spellings = ["".join(choice) for choice in product(*choices)] + [word]

    def frequency(spelling: str) -> int:
        lower = spelling.lower()
        return max(english_frequencies().get(lower, 0), 45 if lower in slang.meanings else 0)

    return max(spellings, key=frequency)


def tokenise(chunks: pl.Series) -> pl.Series:
    """Each run of non-blank text as its tokens, with GAP for whatever is removed."""
    return (
        chunks.str.replace_all(EMOJI, GAP)
        .str.replace_all(INVISIBLE, "")
        .str.normalize("NFKC")
        .str.replace_many(["’", "‘", "“", "”", "–", "—"], ["'", "'", '"', '"', "--", "--"])
        .str.replace_all(REMOVED, GAP)
        .str.extract_all(TOKEN)
    )


def standardise(tokens: pl.Series, slang: Slang) -> pl.Series:
    """Each token as standard words. Symbols and separable slang become empty."""
    triples = [letter * 3 for letter in ascii_lowercase]
    stretched = tokens.filter(tokens.str.contains_any(triples, ascii_case_insensitive=True))
    shortened = {word: unstretch(word, slang) for word in stretched}
    word = pl.col("word")
    laughter = r"(?i)^(?:[abw]*(?:h+a+){2,}h*|(?:h+e+){2,}h*|(?:lo){2,}l?|(?:xo){2,}x?)$"
    return (
        tokens.to_frame("word")
        .select(word.replace(shortened))
        .select(word=slang.expand(word))
        .select(
            pl.when(word.str.contains(r"^[.!?]"))
            .then(word.str.head(1))
            .when(
                word.str.contains(r"""[\p{L}\p{N}]|^[,:;()"&$%/-]$""")
                & ~word.str.contains(laughter)
            )
            .then(word.str.replace_all(CLITIC, "$1 $2"))
            .otherwise(pl.lit(""))
        )
        .to_series()
    )


def clean(tweets: pl.DataFrame, slang: Slang) -> pl.DataFrame:
    """`words`, `marks` and `evidence` of English for each row of `text` and `kind`.

    Words are separated by a space, or by two where a line ended or something was removed: no
    phrase may span that gap.
    """
    text = pl.col("text")
    uncut = (
        pl.when(pl.col("kind") == "repost").then(text.str.replace(r"\.\.\.$", "…")).otherwise(text)
    )
    texts = tweets.select(
        uncut.str.replace(f"{CUT_WORD}…{LINKS_TO_END}", "")
        .str.replace_all(LINK, " ")
        .str.replace_many(["\n", "\r", "\u2028", "\t", "\xa0"], ["  ", "  ", "  ", " ", " "])
    ).to_series()
    chunks = Coded.split(texts)
    tokens = Coded.from_lists(tokenise(chunks.vocabulary))
    evidence = tokens.sums(tokens.spread(word_evidence(tokens.vocabulary)))
    cleaned = Coded(standardise(tokens.vocabulary, slang), tokens.ids, tokens.offsets).join()
    words = Coded(cleaned, chunks.ids, chunks.offsets).join()
    return pl.DataFrame(
        {
            "marks": all_marks(tweets["text"]),
            "words": words.str.strip_chars(" ").str.replace_all("   +", "  "),
            "evidence": pl.Series(chunks.sums(evidence[chunks.ids]), dtype=pl.Int32),
        }
    )
