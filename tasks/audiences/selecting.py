"""From topics joined by and, or and not to the users meant. Imports nothing heavy."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..core.errors import UserError
from ..db.results import Connection, rows

Users = dict[str, dict[str, Any]]
OPERATORS = {"and", "or", "not", "but", ",", "(", ")"}
# No name has more words than this, and no question more.
LONGEST_NAME, MOST_WORDS = 7, 100
EXAMPLE = "Write it as: sport and (music or gaming) and not football"


def split_topics(db: Connection, question: str) -> list[str]:
    """Operators, and the topics between them in quotes. `film and tv` is one, being a name."""
    words = re.findall(r'"[^"]*"|[(),]|[^\s(),]+', re.sub("[“”]", '"', question))
    if len(words) > MOST_WORDS:
        raise UserError(f"That is over {MOST_WORDS} words, which is the limit.")
    parts: list[str] = []
    while words:
        stops = [at for at, word in enumerate([*words, ","]) if word.lower() in OPERATORS]
        longer = [at for at in stops[:0:-1] if at <= LONGEST_NAME and "," not in words[:at]]
        named = (at for at in longer if is_name(db, words[:at]))
        size = next(named, stops[0])
        parts.append(f'"{" ".join(words[:size]).strip(chr(34))}"' if size else words[0].lower())
        del words[: size or 1]
        if parts[-2:] == [",", "but"]:
            del parts[-2]
        elif parts[-2:] == [",", "not"]:
            parts[-2] = "but"
    return parts


def is_name(db: Connection, words: list[str]) -> bool:
    is_balanced = words[0] != "(" and words.count("(") == words.count(")")
    return is_balanced and bool(rows(db, "audiences/is_name", name=" ".join(words)))


def together(ids: set[str], *sides: Users) -> Users:
    """Each user's row for the topic that they wrote most about, naming all that they have."""

    def joined(own: list[dict[str, Any]]) -> dict[str, Any]:
        topics = dict.fromkeys(row["topic"] for row in own if row["topic"])
        return max(own, key=lambda row: row["tweets"]) | {"topic": ", ".join(topics)}

    return {id: joined([side[id] for side in sides if id in side]) for id in ids}


@dataclass
class Selection:
    """Reads `parts` from the left. `not` binds tightest, then `and`, `or` and `but`."""

    db: Connection
    parts: list[str]
    least: int | None
    everyone: Users
    unmatched: list[str] = field(default_factory=list)

    def takes(self, *operators: str) -> bool:
        return bool(self.parts and self.parts[0] in operators and self.parts.pop(0))

    def whole(self) -> Users:
        users = self.any_of()
        while self.takes("but"):
            if not self.takes("not"):
                raise UserError(f"`but` goes with `not`. {EXAMPLE}")
            unwanted = self.any_of()  # All that follows: `but not golf or tennis`.
            users = {id: row for id, row in users.items() if id not in unwanted}
        return users

    def any_of(self) -> Users:
        users = self.all_of()
        while self.takes("or", ","):
            self.takes("or")
            more = self.all_of()
            users = together(users.keys() | more.keys(), users, more)
        return users

    def all_of(self) -> Users:
        users = self.one()
        while self.takes("and") or self.parts[:1] == ["not"]:
            more = self.one()
            users = together(users.keys() & more.keys(), users, more)
        return users

    def one(self) -> Users:
        if self.takes("not"):
            unwanted = self.one()
            return {id: row for id, row in self.everyone.items() if id not in unwanted}
        if self.takes("("):
            users = self.whole()
            if not self.takes(")"):
                raise UserError(f"A bracket is not closed. {EXAMPLE}")
            return users
        if not self.parts or self.parts[0] in OPERATORS:
            raise UserError(f"A topic is missing. {EXAMPLE}")
        topic = self.parts.pop(0)[1:-1]
        found = rows(self.db, "audiences/interested", topic=topic, least=self.least)
        self.unmatched += [topic] * (not found)
        return {row["user_id"]: row for row in found}


def select_users(
    db: Connection, question: str, least: int | None
) -> tuple[list[dict[str, Any]], int, list[str]]:
    """The users, keenest first; how many there are in all; and the topics that nobody has."""
    everyone = {row["user_id"]: row for row in rows(db, "audiences/everyone")}
    selection = Selection(db, split_topics(db, question), least, everyone)
    users = selection.whole()
    if selection.parts:
        raise UserError(f"{selection.parts[0]} is out of place. {EXAMPLE}")
    ordered = sorted(users.values(), key=lambda x: (-x["tweets"] * x["share"], x["user_id"]))
    return ordered, len(everyone), selection.unmatched
