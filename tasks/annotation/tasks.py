"""The tasks of the labelling loop. Torch is imported only when there is a model."""

from collections import Counter
from collections.abc import Sequence

from prefect import task
from prefect.cache_policies import NO_CACHE

from ..core.counts import Count
from ..ner import versions
from ..ner.corpus import Material
from ..spans.scoring import f1
from ..workspace import Workspace
from . import queries
from .items import count_states
from .rules import Rules
from .stocking import room, top_up
from .stopping import FEWEST_HELD_OUT, Round, has_flattened, lead
from .store import open_store


@task(cache_policy=NO_CACHE)
def take_in_answers(workspace: Workspace) -> tuple[Counter[Count], int]:
    """Import the page's answers. Gives what changed, and how many tweets still await workers."""
    with open_store(workspace) as store:
        return queries.take_in(workspace, store), count_states(store)["open"]


@task(cache_policy=NO_CACHE)
def confirm_taken_in(workspace: Workspace) -> None:
    """Let the page see that its known answers have arrived. Call it once they can't be dropped."""
    with open_store(workspace) as store:
        queries.compare_known(workspace, store)


@task(cache_policy=NO_CACHE)
def measure_gain(workspace: Workspace, start: Round, material: Material) -> Round:
    """Score the round's model, against one trained without the later half of the crowd's labels."""
    from ..ner.store import load_model
    from ..ner.training import train

    folder, examples = versions.model_folder(workspace, start.model or ""), material.corpus.examples
    tokens, truth = [x.tokens for x in material.held_out], [x.spans for x in material.held_out]
    found = load_model(folder).predict(tokens)
    scored = start._replace(f1=f1(truth, found))
    if sum(map(len, truth)) < FEWEST_HELD_OUT:
        return scored
    earlier = examples[: len(examples) - min(start.items, len(examples)) // 2]
    half = train(earlier, material.corpus.labels, **versions.read_card(folder)["settings"])
    gain, error = lead(truth, found, half.predict(tokens))
    return scored._replace(gain=gain, error=error)


@task(cache_policy=NO_CACHE)
def queue_round(workspace: Workspace, rules: Rules, now: Round, past: Sequence[Round]) -> Round:
    """Queue more tweets or decide not to, and tell the owner's page and `labelling_rounds`."""
    with open_store(workspace) as store:
        if not room(store, rules):
            now = now._replace(queued=0, outcome="budget")
        elif rules.stop_when_flat and now.gain is not None and has_flattened([*past, now]):
            now = now._replace(queued=0, outcome="flat")
        else:
            read = None
            if now.model:
                from ..ner.store import load_model

                read = load_model(versions.model_folder(workspace, now.model)).marginals
            queued = top_up(workspace, store, rules, read)
            now = now._replace(queued=queued, outcome="queued" if queued else "exhausted")
        store.run("UPDATE project SET loop_note = $note", note=now.explain())
    if now.queued or now not in past[-1:]:
        queries.add_round(workspace, now._asdict())
    return now
