from hypothesis import given
from hypothesis import strategies as st

from stillvoice.text.term_tree import TermTree

TEXTS = st.text("ab ", min_size=1, max_size=6)


@given(
    st.dictionaries(TEXTS, st.integers(1, 9), max_size=8),
    st.lists(TEXTS, unique=True),
    st.text("ab ", max_size=3),
)
def test_the_branches_are_exactly_the_tokens_that_go_on_with_a_term(bonuses, pieces, prefix):
    tree = TermTree(bonuses, {piece: token for token, piece in enumerate(pieces)})
    expected = [
        (token, prefix + piece, max(reached))
        for token, piece in enumerate(pieces)
        if (reached := [bonus for term, bonus in bonuses.items() if term.startswith(prefix + piece)])
    ]
    assert sorted(tree.branches(prefix)) == expected
