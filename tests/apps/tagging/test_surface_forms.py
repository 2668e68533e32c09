from hypothesis import given
from hypothesis import strategies as st

from attento.apps.tagging import surface_forms
from attento.apps.tagging.surface_forms import SurfaceFormMatcher, SurfaceForms
from attento.nlp.name_matching import NameMatcher

WORDS = ["Ada", "ada's", "Adas", "O’Neill", "café", "CAFE", "1.5", "C++", "北", "京", "-", ", ", "the"]
phrases = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


def test_filtered_matcher_equals_unfiltered_matcher(monkeypatch):
    monkeypatch.setattr(surface_forms, "_MAX_UNFILTERED_FORMS", -1)

    @given(st.lists(phrases, max_size=12), st.lists(phrases, max_size=4))
    def assert_equal_matches(names, contexts):
        texts = [
            *contexts,
            *(f"{context} {name}'s {context}" for name, context in zip(names, contexts, strict=False)),
        ]
        matcher = SurfaceFormMatcher(SurfaceForms.from_pairs([(name, 0) for name in names]))
        assert matcher.find_all(texts) == list(map(NameMatcher(names).find_all, texts))

    assert_equal_matches()


def test_filter_excludes_forms_that_share_only_one_word():
    forms = SurfaceForms.from_pairs([(name, 0) for name in ("Ada Vale", "Ada Reed", "Vale", "Reed Lake")])
    assert forms.find_candidate_rows(["We met Ada Vale's friend Reed."]) == [0, 2]
