"""Do neighbours share a profession? python -m benchmarks.audiences DATA WORKSPACE

WORKSPACE holds DATA/timelines/posts.parquet, tagged. Each held-out account with a known profession
is matched against all the others with one. Only the other accounts were used in tuning.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from fieldmarks.tasks.audiences.neighbours import NEIGHBOURS, nearest_neighbours
from fieldmarks.tasks.audiences.profiles import Profiles, build_profiles
from fieldmarks.tasks.db.connection import Connection, frame
from fieldmarks.tasks.db.results import open_results
from fieldmarks.tasks.workspace import Workspace
from training.corpora import is_held_out

DEPTHS = (1, 5, 10)
STEMS = """SELECT number, stem, count * idf AS weight, ln(1 + count) * idf AS damped
           FROM user_stems JOIN idf USING (stem) JOIN numbers USING (user_id)"""
ACCOUNTS = "SELECT number, lower(handle) AS account FROM numbers JOIN users USING (user_id)"


def table(db: Connection, query: str) -> pl.DataFrame:
    return pl.DataFrame(db.sql(query).to_arrow_table())


def cosine_neighbours(stems: pl.DataFrame, weight: str, among: np.ndarray) -> np.ndarray:
    places = stems["number"].to_numpy(), stems["stem"].rank("dense").to_numpy()
    vectors = sparse.csr_array((stems[weight].to_numpy(), places))[among]
    products = (vectors @ vectors.T).toarray()
    cosines = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    np.fill_diagonal(cosines, -1)
    return np.argsort(-cosines, kind="stable")[:, :NEIGHBOURS]


def our_neighbours(profiles: Profiles) -> np.ndarray:
    """-1 where a user has too few, which counts as wrong."""
    found = nearest_neighbours(profiles)
    near = np.full((len(profiles.meanings), NEIGHBOURS), -1)
    near[found["own"].to_numpy(), found["rank"].to_numpy() - 1] = found["number"].to_numpy()
    return near


def precision(near: np.ndarray, professions: np.ndarray) -> np.ndarray:
    """A row per user and a column per depth, in percent."""
    same = (professions[near] == professions[:, None]) & (near >= 0)
    return 100 * np.stack([same[:, :depth].mean(axis=1) for depth in DEPTHS], axis=1)


def recall(profiles: Profiles, near: np.ndarray, sample: int = 300) -> float:
    """The share of a sample's neighbours that are as close as the tenth of an exhaustive search."""
    own = np.random.default_rng(0).permutation(len(near))[:sample]
    scores = profiles.meanings[own] @ profiles.meanings.T
    scores += (profiles.words[own] @ profiles.words.T).toarray()
    scores[np.arange(len(own)), own] = -np.inf
    tenth = np.partition(scores, -NEIGHBOURS)[:, [-NEIGHBOURS]]
    return float(((np.take_along_axis(scores, near[own], 1) >= tenth) & (near[own] >= 0)).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("workspace", type=Workspace.find)
    args = parser.parse_args()
    with open_results(args.workspace) as db:
        profiles = build_profiles(frame(db, "audiences/numbered_topics"))
        stems, accounts = table(db, STEMS), table(db, ACCOUNTS)
    print(f"True ten nearest that the trees find: {recall(profiles, our_neighbours(profiles)):.1%}")
    truth = pl.read_parquet(args.data / "timelines/truth.parquet").filter(kind="category")
    if (known := accounts.join(truth, on="account").sort("number")).is_empty():
        return
    among, professions = known["number"].to_numpy(), known["values"].list.first().to_numpy()
    asked = np.array([is_held_out(account) for account in known["account"]])
    methods = {
        "Fieldmarks": our_neighbours(Profiles(profiles.words[among], profiles.meanings[among])),
        "TF-IDF cosine": cosine_neighbours(stems, "weight", among),
        "the same, log counts": cosine_neighbours(stems, "damped", among),
    }
    scores = {name: precision(near, professions)[asked] for name, near in methods.items()}
    chance = ((professions[asked, None] == professions).sum(axis=1) - 1).mean() / (len(among) - 1)
    print(f"{asked.sum()} held-out accounts among {len(among)}; chance is {chance:.1%}")
    for name, own in scores.items():
        lead = scores["Fieldmarks"] - own
        margins = 1.96 * lead.std(axis=0, ddof=1) / np.sqrt(len(lead))
        cells = zip(DEPTHS, own.mean(axis=0), lead.mean(axis=0), margins, strict=True)
        print(f"{name:22}", *("at {}: {:.1f} (lead {:+.1f} ± {:.1f})".format(*c) for c in cells))


if __name__ == "__main__":
    main()
