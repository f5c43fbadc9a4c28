"""Keeping the work done so far under the labels that annotation.toml has now."""

import json

from ..core.errors import UserError
from .rules import Rules
from .store import Store, statement

MISSING = (
    "Answers on the page use the label {old}, which annotation.toml no longer has. Put it back; "
    'or, to rename it or merge it into another, add was = ["{old}"] under that label\'s name.'
)
IMPORTED = (
    "The label {old} can't be renamed, because imported gold uses it too. Put its name back in "
    "annotation.toml. To change what workers see, change its title."
)


def carry_over(store: Store, rules: Rules) -> bool:
    """Rename labels as the rules say, or refuse the rules. Were there any? The caller is writing.

    Answers under a label that the page lacks would disagree with every later one.
    """
    used = store.rows(statement("labels_used"))
    in_files = {label for label, imported in used if imported}
    gone = [label for label, imported in used if not imported and label not in rules.label_names]
    for old in gone:
        if old in in_files or old not in rules.renames:
            raise UserError((IMPORTED if old in in_files else MISSING).format(old=old))
        _rename(store, old, rules.renames[old])
    return bool(gone)


def _rename(store: Store, old: str, new: str) -> None:
    # Labels are the only strings in encoded spans.
    names = {"old": json.dumps(old), "new": json.dumps(new)}
    store.run("UPDATE answers SET spans = replace(spans, $old, $new)", **names)
    store.run(
        "UPDATE items SET known = replace(known, $old, $new), owner_edit = 'new'"
        " WHERE instr(known, $old)",
        **names,
    )
