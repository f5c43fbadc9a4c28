"""Which concept an ambiguous alias names, if any, going by its tweet and the user's others."""

import polars as pl

# What speaks for a concept. The first two count for each other tweet of the user's, up to MOST.
SURE_TWEET, KINDRED_TWEET, MOST = 2.0, 0.75, 2
# For each expected tweet of the user's in its category, and in its top category, up to MOST_ABOUT.
ABOUT_SUB, ABOUT_TOP, MOST_ABOUT = 0.4, 0.1, 3
# Times this tweet's chance of those categories; and for a place that stands alone.
HERE_SUB, HERE_TOP, PLACE = 1.5, 1.0, 1.5
# What is needed with capitals, and without.
ENOUGH, ENOUGH_IN_LOWER_CASE = 1.5, 3.0
# The tweet's chance of a top category at which it allows a concept or a cue, and confirms one.
ALLOWS, CONFIRMS = 0.15, 0.4
IS_SURE = pl.col("is_plain") & ~pl.col("is_ambiguous") & ~pl.col("is_cue")


def with_chances(found: pl.DataFrame, chances: pl.DataFrame) -> pl.DataFrame:
    """Add the tweet's chances of the concept's category and top category, and the user's sums."""
    totals = chances.group_by("user", "sub").agg(total=pl.col("points").sum())
    for level in ("sub", "top"):
        here = chances.select(
            "tweet", pl.col("sub").alias(level), pl.col("points").alias(f"here_{level}")
        )
        own = totals.rename({"sub": level, "total": f"user_{level}"})
        found = found.join(here, on=["tweet", level], how="left").join(
            own, on=["user", level], how="left"
        )
    return found.with_columns(
        pl.col("here_sub", "here_top", "user_sub", "user_top").fill_null(0) / 100
    )


def support(doubtful: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """Add each reading's `support`, and whether the user surely names it or its kin."""
    sure = found.filter(IS_SURE)
    own = sure.group_by("user", "concept").agg(own=pl.col("tweet").n_unique())
    families = pl.concat(
        [sure.select("user", "tweet", above=name) for name in ("above", "concept")]
    )
    kin = families.drop_nulls().group_by("user", "above").agg(kin=pl.col("tweet").n_unique())
    sure_tweets, kindred = (pl.col(name).fill_null(0).clip(0, MOST) for name in ("own", "kin"))

    def elsewhere(level: str) -> pl.Expr:
        """The alias's own tweets can't vouch for it."""
        own_part = pl.col(f"here_{level}").sum().over("user", "concept")
        return (pl.col(f"user_{level}") - own_part).clip(0, MOST_ABOUT)

    points = [
        SURE_TWEET * sure_tweets + KINDRED_TWEET * kindred,
        ABOUT_SUB * elsewhere("sub") + ABOUT_TOP * elsewhere("top"),
        HERE_SUB * pl.col("here_sub") + HERE_TOP * pl.col("here_top"),
        PLACE * (pl.col("is_place") & pl.col("is_plain") & ~pl.col("in_name")),
    ]
    return (
        doubtful.join(own, on=["user", "concept"], how="left")
        .join(kin, on=["user", "above"], how="left")
        .with_columns(
            support=pl.sum_horizontal(points).round(3), is_known=sure_tweets + kindred > 0
        )
    )


def resolve(found: pl.DataFrame, chances: pl.DataFrame) -> pl.DataFrame:
    """The rows of `found` that count. Of an alias's readings, only a clear winner does."""
    found = with_chances(found, chances)
    fit, points = pl.col("here_top"), pl.col("support")
    has_no_category = pl.col("top").is_null()
    cues = found.filter("is_cue", (fit >= CONFIRMS) | has_no_category)
    is_allowed = (fit >= ALLOWS) | pl.col("is_known") | has_no_category
    is_meant = (
        pl.when(~pl.col("is_proper"))
        .then((fit >= CONFIRMS) | has_no_category & pl.col("is_known"))
        .when("is_plain")
        .then((points >= ENOUGH) & is_allowed)
        .otherwise((points >= ENOUGH_IN_LOWER_CASE) & ((fit >= CONFIRMS) | has_no_category))
    )
    is_best, use = points == points.max().over("tweet", "form"), ("tweet", "form", "start")
    readings = support(found.filter(~IS_SURE, ~pl.col("is_cue")), found).filter(is_meant)
    chosen = readings.filter(is_best).filter(pl.len().over(use) == 1)
    return pl.concat([found.filter(IS_SURE), cues, chosen.select(found.columns)])
