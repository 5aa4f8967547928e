"""Scores with their intervals."""

from collections.abc import Iterable, Sequence

from plantclinic.results.diagnosis import Score
from plantclinic.results.similar import RankingScores

TOP = (1, 3, 5)


def score(hits: int, total: int) -> Score:
    """With Wilson's 95% interval, which stays honest for few cases and near 0 or 1."""
    from scipy.stats import binomtest

    if not total:
        return Score(hits=0, total=0, value=None, low=0, high=1)
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    return Score(hits=hits, total=total, value=hits / total, low=float(low), high=float(high))


def share(outcomes: Iterable[bool]) -> Score:
    listed = list(outcomes)
    return score(sum(listed), len(listed))


def ranking_scores(ranks: Sequence[int | None]) -> RankingScores:
    """A rank counts from 1, and is None where the right answer was not given at all."""
    found = [rank for rank in ranks if rank]
    return RankingScores(
        top={top: score(sum(rank <= top for rank in found), len(ranks)) for top in TOP},
        reciprocal_rank=sum(1 / rank for rank in found) / max(len(ranks), 1),
    )


def paired_p_value(outcomes: Sequence[tuple[bool, bool]]) -> float:
    """McNemar's exact test of two methods on the same cases."""
    from scipy.stats import binomtest

    firsts = [first for first, second in outcomes if first != second]
    return float(binomtest(sum(firsts), len(firsts)).pvalue) if firsts else 1.0
