import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantclinic.search.lexical import TermIndex, WeightedIndex
from plantclinic.search.terms import SPACE, letter_terms, shared_words, word_terms, words

WEIGHTS = np.random.default_rng(0).uniform(0.1, 2, SPACE).astype(np.float32)


def test_words_in_several_scripts():
    assert words("Ｌeaf-spot on the 番茄葉片, टमाटर में") == [
        "leaf",
        "spot",
        "番茄",
        "茄叶",
        "叶片",
        "टमाटर",
        "में",
    ]


@pytest.mark.parametrize(
    ("denied", "affirmed"),
    [("no white powder", "white powder"), ("没有白粉", "白粉"), ("sans poudre blanche", "poudre blanche")],
)
def test_what_is_denied_does_not_match_what_is_seen(denied, affirmed):
    assert not word_terms(denied) & word_terms(affirmed)
    assert word_terms(affirmed) < word_terms(f"{denied}, {affirmed}")


def test_a_misspelt_word_keeps_most_of_its_pieces():
    right, wrong = letter_terms("caterpillar"), letter_terms("caterpiller")
    assert len(right & wrong) > len(right) / 2


@given(st.text(max_size=40), st.text(max_size=40))
def test_any_text_has_terms_in_range(query, text):
    assert all(0 <= term < SPACE for term in letter_terms(query) | word_terms(query))
    assert set(shared_words(query, text)) <= set(shared_words(query, query)) or not query.isascii()


@pytest.mark.parametrize("seed", range(3))
def test_cosines_are_those_of_the_definition_however_the_texts_were_added(seed):
    random = np.random.default_rng(seed)
    known = ["".join(random.choice([*"bc ,叶斑病"], random.integers(12))) for _ in range(30)]
    index, split = TermIndex(letter_terms), random.integers(30)
    index.add(known[:split])
    index.add(known[split:])

    def mass(terms):
        return float(np.square(WEIGHTS[list(terms)]).sum())

    for query in known[:5]:
        asked = letter_terms(query)
        expected = [
            mass(asked & terms) / (np.sqrt(mass(asked) * mass(terms)) or 1)
            for terms in map(letter_terms, known)
        ]
        weighted, some = WeightedIndex(index, WEIGHTS), random.permutation(30)[:9]
        assert weighted.cosines(query) == pytest.approx(expected, abs=1e-5)
        assert weighted.mutual_cosines(query, some)[0, 1:] == pytest.approx(np.take(expected, some), abs=1e-5)
