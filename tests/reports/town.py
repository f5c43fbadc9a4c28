"""An invented town of cyclists, cooks and programmers, with a few awkward residents."""

import random

from fieldmarks.tasks.audiences.tasks import find_audiences
from fieldmarks.tasks.db.publish import publish
from tests.corpus import day, tag

THEMES = {
    "rider": ["cycling", "bicycle", "triathlon", "marathon", "mountain biking", "Tour de France"],
    "cook": ["baking", "sourdough", "pasta", "pizza", "cheese", "Italian food"],
    "coder": ["Python", "Linux", "JavaScript", "software", "robotics", "machine learning"],
}
FRAMES = [
    "I have been thinking about {} and {} again",
    "We talked about {} and then about {}",
    "There is nothing better than {} or {}",
    "I would always choose {} over {}",
]
PER_THEME, TWEETS = 5, 24
MARKUP = 'I love chess </script><img src=x onerror="document.title=1"> and $x^$ chess \x1b[31m'
FORMULA = '=HYPERLINK("https://example.org","chess")\nI love chess \x07'
AWKWARD = {
    "rider0": ["My diabetes is bad but I love cycling", "I hate my diabetes", "#DiabetesLife"] * 2
    + ["I love origami after chemo", "We talked about origami at the mosque"],
    "cook0": ["I love poker", "We talked about poker again", "I would always choose poker"],
    "coder0": [
        MARKUP,
        FORMULA,
        "My chess club plays #chess",
        "We talked about #ClimateChange",
        "The climate will change",
    ],
    "quillfeather": ["I love Quillfeather and chess", "I met #TeamQuillfeather", "I love pizza"],
}


def town_rows():
    """Everyone tweets on the same days. Riders take up golf, and cooks give up tennis, halfway."""
    rng, posts = random.Random(0), []
    for theme, topics in THEMES.items():
        for handle in (f"{theme}{number}" for number in range(PER_THEME)):
            for number in range(TWEETS):
                pair = rng.sample(topics, 2)
                if number % 2 and (theme, number >= TWEETS / 2) == ("rider", True):
                    pair[0] = "golf"
                if number % 2 and (theme, number >= TWEETS / 2) == ("cook", False):
                    pair[0] = "tennis"
                posts.append((handle, 7 * number, rng.choice(FRAMES).format(*pair)))
    for handle, texts in AWKWARD.items():
        posts += [(handle, 7 * TWEETS + 7 * number, text) for number, text in enumerate(texts)]
    return [
        {"id": 1700000000000000001 + i, "author": handle, "created_at": day(when), "text": text}
        for i, (handle, when, text) in enumerate(posts)
    ]


def analyse(workspace, rows=(), **settings):
    """Tag, find audiences and publish, as the flow does."""
    tag(workspace, rows, **settings)
    find_audiences.fn(workspace, settings.get("keep_sensitive", False))
    publish(workspace)
