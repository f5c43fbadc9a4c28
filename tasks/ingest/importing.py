"""Importing files: which to read, and an account of every record in them."""

import hashlib
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core.counts import Count
from ..core.errors import UserError
from ..db.forgotten_names import ForgottenNames
from ..workspace import Workspace
from .options import ImportOptions
from .queries import Staging, source_of, staging
from .readers.ahead import ahead
from .readers.batch import Batches, NotTweets
from .readers.reading import Source, read_tweets, sources_in

MOST_NOTES = 12
TWEETS_PER_MESSAGE = 1_000_000
Say = Callable[[str], None]


@dataclass
class ImportReport:
    inputs: list[dict[str, Any]] = field(default_factory=list)
    counts: dict[Count, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def add_files(
    workspace: Workspace, paths: list[Path], options: ImportOptions, say: Say = print
) -> ImportReport:
    """Add the tweets under `paths`, all or none."""
    with staging(workspace) as stage:
        job = _Import(stage, options, stage.imported(), ForgottenNames(stage.db), say)
        try:
            for path in paths:
                job.read_path(path)
        except UserError as error:
            raise UserError(job.forgotten.blotted(str(error))) from None
        if job.files:
            if job.tally["tweets"] >= TWEETS_PER_MESSAGE:
                say("Storing the tweets")
            job.tally += stage.merge()
            stage.record(job.files)
        if stage.has_erased:
            job.notes.insert(
                0, "Users who lost a deleted tweet have no tags until the next tagging."
            )
        # The merge may have shown that a file is named after a forgotten user.
        notes = [*map(ForgottenNames(stage.db).blotted, job.notes[:MOST_NOTES])]
    if extra := len(job.notes) - len(notes):
        notes.append(f"And {extra:,} more notes on files.")
    return ImportReport(job.inputs, _counts(job.tally), notes)


def _counts(tally: Counter[str]) -> dict[Count, int]:
    always = {
        Count.RECORDS_READ: tally["tweets"] + tally["unreadable"] + tally["passed_over"],
        Count.TWEETS_ADDED: tally["new"],
        Count.REPLIES_ADDED: tally["replies"],
        Count.DUPLICATES: tally["duplicate"],
        Count.UNREADABLE_RECORDS: tally["unreadable"],
    }
    seldom = {
        Count.OTHER_RECORDS: tally["passed_over"],
        Count.FORGOTTEN_LEFT_OUT: tally["forgotten"],
        Count.STORED_REMOVED: tally["removed"],
        Count.KNOWN_FILES: tally["known_files"],
    }
    return always | {name: count for name, count in seldom.items() if count}


@dataclass
class _Import:
    stage: Staging
    options: ImportOptions
    known: dict[str, dict[str, Any]]
    forgotten: ForgottenNames
    say: Say
    files: list[dict[str, Any]] = field(default_factory=list)  # New rows of `imports`.
    inputs: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)

    def read_path(self, path: Path) -> None:
        """A folder or zip may hold other files too, as long as one holds tweets."""
        others = []
        with ExitStack() as stack:
            sources = sources_in(path, stack)
            for source in sources:
                staged = self.tally["tweets"]
                try:
                    self.read_source(source)
                except NotTweets as error:
                    if self.tally["tweets"] > staged:
                        raise
                    others.append(str(error))
        if len(others) == len(sources):
            raise UserError(others[0] if others else f"{path}: it holds no files of tweets.")
        self.notes += [f"Left out {reason}" for reason in others]

    def read_source(self, source: Source) -> None:
        member = source.member
        inside = member.name[len(str(member.disk_file.parent)) :]
        key = "\n".join([member.digest(), inside, self.options.model_dump_json()])
        import_id = hashlib.sha256(key.encode()).hexdigest()[:24]
        if earlier := self.known.get(import_id):
            self.tally.update(
                {name: earlier[name] for name in ("tweets", "unreadable", "passed_over")}
            )
            self.tally.update(duplicate=earlier["tweets"], known_files=1)
        else:
            with closing(ahead(read_tweets(source, self.options))) as batches:
                self.known[import_id] = self.stage_source(source, batches, import_id)
            self.files.append(self.known[import_id])
        self.inputs.append({"file": member.name, "sha256": member.digest()})

    def stage_source(self, source: Source, batches: Batches, import_id: str) -> dict[str, Any]:
        name, formats = self.forgotten.blotted(source.member.name), set()
        counts = Counter(tweets=0, unreadable=0, passed_over=0)
        faults: list[tuple[int, str]] = []
        undated = 0
        for batch in batches:
            self.stage.add_faults(batch, import_id, name)
            if len(batch.rows):
                self.stage.add(batch.rows, source_of(import_id))
                formats.add(batch.format.name)
            counts.update(unreadable=len(batch.unreadable), passed_over=batch.passed_over)
            counts.update(tweets=len(batch.rows))
            self.tally.update(tweets=len(batch.rows))
            if self.tally["tweets"] % TWEETS_PER_MESSAGE < len(batch.rows):
                self.say(f"Read {self.tally['tweets']:,} tweets")
            faults = sorted(faults + batch.unreadable)[:1]
            undated += batch.undated
            self.notes += [f"{name}: {note}" for note in batch.notes]
        self.check(name, counts, faults)
        self.tally.update(unreadable=counts["unreadable"], passed_over=counts["passed_over"])
        if undated:
            self.notes.append(f"{name}: {undated:,} dates could not be read, and are left empty.")
        described = {"format": ", ".join(sorted(formats)), "sha256": source.member.digest()}
        named = {"import_id": import_id, "source": source_of(import_id), "file": name}
        return {**named, **described, **counts}

    def check(self, name: str, counts: Counter[str], faults: list[tuple[int, str]]) -> None:
        if not counts.total():
            raise NotTweets(f"{name}: it holds no tweets.")
        if not faults:
            return
        share = f"{counts['unreadable']:,} of its {counts.total():,} records could not be read"
        first = f"The first is on line {faults[0][0]:,}: {faults[0][1]}."
        if 2 * counts["unreadable"] > counts.total():
            raise UserError(f"{name}: {share}, so nothing was imported. {first}")
        self.notes.append(f"{name}: {share}; the table unreadable_records lists them. {first}")
