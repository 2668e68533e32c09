from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from attento.apps.stories.branches import build_branches
from attento.config.stories import StoryConfig
from attento.ontology.records import Kind, Node


def make_event(index, day, name=None):
    return Node(f"e{index}", Kind.EVENT, name or f"event {index}", time=day and date(2031, 1, day))


def test_clusters_become_branches_named_by_their_narrowest_shared_topic():
    events = [make_event(index, day) for index, day in enumerate((9, 2, 8, 1))]
    similarity = np.array([[3, 1, 2, 1], [1, 3, 1, 2], [2, 1, 3, 1], [1, 2, 1, 3]], np.float32)
    broad, narrow = Node("t1", Kind.TOPIC, "Storms", weight=9), Node("t2", Kind.TOPIC, "Floods", weight=2)
    first, second = build_branches(
        events, similarity, [[], [broad, narrow], [], [broad, narrow]], StoryConfig()
    )
    assert (first.name, first.parent, first.events) == ("Floods", None, [events[3], events[1]])
    assert (second.name, second.parent, second.events) == ("event 2", "Floods", [events[2], events[0]])


@given(st.lists(st.none() | st.integers(1, 3), max_size=12), st.integers(0, 99))
def test_branches_form_one_tree_that_contains_each_event_once(days, seed):
    events = [make_event(index, day, "one name") for index, day in enumerate(days)]
    half = np.random.default_rng(seed).random((len(days), len(days)), np.float32)
    branches = build_branches(events, half + half.T, [[]] * len(days), StoryConfig())
    names = [branch.name for branch in branches]
    assert len(set(names)) == len(names)
    assert all(branch.parent in (names[:index] or [None]) for index, branch in enumerate(branches))
    assert sorted(node.id for branch in branches for node in branch.events) == sorted(
        node.id for node in events
    )
