"""The table's aliases, in the forms that tweets are searched for."""

from dataclasses import replace

import polars as pl

from ..screening.keys import singular, squash, with_forms
from ..text.coded import Coded
from ..text.language import spellings, unigrams
from .table import AMBIGUOUS, CUE

# Left out of aliases and tweets alike, so that `Rock & Roll` is `rock and roll`.
SKIPPED = ["and", "&", "'s", "-", ":"]
# In tenths of a Zipf point. A name that is a word this common needs its capitals.
COMMON_WORD = 36
# And one this common is never a name without them.
EVERYDAY_WORD = 48
FUNCTION_WORD = 55
SHORT = 3
MARK = r"^(?:@\w+|[a-z0-9.-]+\.[a-z]{2,6}|\p{Extended_Pictographic}\W*)$"
# Types whose names are often made of ordinary words: `Critical Role`.
TITLES = ["show", "film", "book", "game", "artist", "brand", "product"]
ALIAS, FORM = pl.col("alias"), pl.col("form")


def bare(word: pl.Expr) -> pl.Expr:
    """As `squash`, without accents."""
    return squash(word.str.normalize("NFKD").str.replace_all(r"\p{M}", ""))


def bare_vocabulary(words: Coded) -> pl.Series:
    return words.vocabulary.to_frame("word").select(bare(pl.col("word"))).to_series()


def all_aliases(concepts: pl.DataFrame) -> pl.DataFrame:
    """concept, type, alias, is_name, is_cue, is_ambiguous and is_mark."""
    written = pl.col("aliases")
    return (
        concepts.select("concept", "type", written)
        .explode("aliases")
        .select(
            "concept",
            "type",
            alias=written.str.strip_chars_start(AMBIGUOUS + CUE),
            is_name=pl.col("concept").is_first_distinct(),
            is_cue=written.str.contains(rf"^\{AMBIGUOUS}?{CUE}"),
            is_ambiguous=written.str.contains(rf"^{CUE}?\{AMBIGUOUS}"),
        )
        .with_columns(is_mark=ALIAS.str.contains(MARK))
    )


def settled(forms: pl.DataFrame) -> pl.DataFrame:
    """A form that names several concepts is ambiguous, unless it is the plain name of just one."""
    naming, owns = ~pl.col("is_cue"), pl.col("is_name") & ~pl.col("is_ambiguous")
    distinct = forms.sort("is_cue", ~pl.col("is_name"), "is_ambiguous", "needs_capital", "concept")
    return (
        distinct.unique(["form", "concept"], keep="first", maintain_order=True)
        .filter(~naming | owns | (owns.sum().over("form") != 1))
        .with_columns(
            is_ambiguous=pl.col("is_ambiguous") | naming & (naming.sum().over("form") > 1)
        )
        .drop("is_name")
    )


def mark_forms(aliases: pl.DataFrame) -> pl.DataFrame:
    """`form` is a handle, a domain or an emoji, as in `marks`. An emoji is only ever a cue."""
    is_emoji = ~ALIAS.str.contains(r"^[@a-z0-9]")
    marks = aliases.filter("is_mark").with_columns(needs_capital=False)
    form = pl.when(is_emoji).then(ALIAS.str.head(1)).otherwise(ALIAS.str.to_lowercase())
    marks = marks.with_columns(form=form, is_cue=pl.col("is_cue") | is_emoji)
    return settled(marks.drop("alias", "is_mark", "type")).drop("needs_capital")


def is_english(word: pl.Expr, zipf: int) -> pl.Expr:
    return word.is_in(unigrams().filter(pl.col("zipf") >= zipf)["word"].implode())


def is_only_a_name(word: pl.Expr) -> pl.Expr:
    """`netflix` and `london` are common, but only as names. The commonest words never are: `us`."""
    names = spellings().filter(pl.col("spelling").str.contains(r"^\p{Lu}\w{2,}$"))
    known = word.is_in(names["spelling"].str.to_lowercase().implode())
    return known & ~is_english(word, FUNCTION_WORD)


def bare_words(aliases: pl.Series) -> pl.Series:
    words = Coded.split(aliases.str.replace_all(r"['’]s\b", " 's"))
    plain = bare_vocabulary(words)
    is_kept = (plain != "") & ~words.vocabulary.str.to_lowercase().is_in(SKIPPED)
    return replace(words, vocabulary=plain).keep(words.spread(is_kept)).join()


def inflected(forms: pl.DataFrame) -> pl.DataFrame:
    """Singulars and plurals. A singular that is a common word may be another: `economic`."""
    start, last = (FORM.str.extract(pattern) for pattern in (r"^(.* |)", r"(\S+)$"))
    others = with_forms(forms.with_columns(written=FORM, start=start, key=singular(last)))
    others = others.with_columns(form=pl.col("start") + FORM)
    is_shorter = FORM.str.len_bytes() < pl.col("written").str.len_bytes()
    is_doubtful = pl.col("is_ambiguous") | is_shorter & is_english(FORM, COMMON_WORD)
    return others.with_columns(is_ambiguous=is_doubtful).select(forms.columns)


def word_forms(aliases: pl.DataFrame) -> pl.DataFrame:
    """`form` is an alias's bare words with spaces between them or, as in a hashtag, with none.

    One that `needs_capital` may be ordinary words without it, and one that `is_everyday` surely is.
    """
    named = aliases.filter(~pl.col("is_mark")).with_columns(
        is_proper=ALIAS.str.contains(r"^[^#]*\p{Lu}")
    )
    hyphened = named.filter(ALIAS.str.contains("[-/]")).with_columns(
        ALIAS.str.replace_all("[-/]", " ")
    )
    articled = named.filter(ALIAS.str.contains("^[Tt]he ")).with_columns(
        ALIAS.str.slice(len("the ")), is_ambiguous=True, is_name=False
    )
    parts = named, hyphened, articled
    spaced = [part.with_columns(form=bare_words(part["alias"])) for part in parts]
    forms = pl.concat([*spaced, named.with_columns(form=bare(ALIAS))]).filter(
        FORM.str.contains(r"\p{L}")
    )
    forms = pl.concat(
        [forms, inflected(forms.filter(~pl.col("is_proper"), ~ALIAS.str.starts_with("#")))]
    )
    is_phrase = FORM.str.split(" ").list.eval(is_english(pl.element(), COMMON_WORD)).list.all()
    is_wordlike = is_english(FORM, COMMON_WORD) | (FORM.str.len_chars() <= SHORT)
    needs_capital = is_wordlike | pl.col("is_ambiguous") | is_phrase & pl.col("type").is_in(TITLES)
    forms = forms.with_columns(
        needs_capital=pl.col("is_proper") & needs_capital & ~is_only_a_name(FORM),
        is_everyday=is_english(FORM, EVERYDAY_WORD),
    )
    return settled(forms.drop("alias", "is_mark", "type"))
