"""Scoring workers as their answers arrive, with the batch flow's code, and pausing spammers."""

from ..crowd.agreement import WorkerScore, score_workers
from ..crowd.graph import WorkerGraph
from ..crowd.records import Answer
from .items import decode, tokens_of
from .rules import Rules
from .spam import spam_reason
from .store import Store, statement
from .workers import set_state


class Referee:
    """Follows the store. It holds nothing that it can't read from there again."""

    def __init__(self, store: Store, rules: Rules) -> None:
        self.store, self.rules = store, rules
        self.graph, self.revision, self.last_answer = WorkerGraph(), -1, 0

    def review(self) -> dict[str, WorkerScore]:
        """Store everyone's standing, and pause whom it condemns. Empty if nothing is new."""
        if not self._catch_up():
            return {}
        scores = score_workers(self.graph)
        with self.store.writing():
            self.store.db.executemany(
                "UPDATE workers SET agreement = ?, gold_items = ?, gold_accuracy = ?"
                " WHERE name = ?",
                [(x.agreement, x.gold_items, x.gold_accuracy, x.worker) for x in scores.values()],
            )
            # A gold answer that was corrected meanwhile may acquit someone.
            if self.rules.pause_spammers and self.revision == self.store.project["revision"]:
                self._pause_spammers(scores)
        return scores

    def _catch_up(self) -> bool:
        if (revision := self.store.project["revision"]) != self.revision:
            known = self.store.rows("SELECT item_id, known FROM fair_items WHERE state = 'gold'")
            self.graph = WorkerGraph({item: decode(spans) for item, spans in known})
            self.revision, self.last_answer = revision, 0
        new = self.store.rows(statement("answers"), after=self.last_answer)
        for row in new:
            self.graph.add(
                Answer(row["item_id"], row["name"], decode(row["spans"])), tokens_of(row)
            )
            self.last_answer = row["answer"]
        return bool(new)

    def _pause_spammers(self, scores: dict[str, WorkerScore]) -> None:
        for worker, name in self.store.rows(
            "SELECT worker, name FROM workers WHERE state = 'active'"
        ):
            if name in scores and (
                reason := spam_reason(self.store, name, scores, self.graph.graph)
            ):
                set_state(self.store, worker, "paused", reason)
