"""What the user should know of a training."""

from collections.abc import Iterator, Sequence

from plantclinic.knowledge.tagging.corpora.reading import Corpus
from plantclinic.knowledge.tagging.kinds import graph_type
from plantclinic.knowledge.tagging.training.samples import unlabelled_share
from plantclinic.models.training.extra import HOW_TO_INSTALL
from plantclinic.results.base import Note
from plantclinic.results.entities import TaggerInfo, TaggerOptions, has_part

_PARTLY_LABELLED = 0.3
"""The share is about 0.1 in AgCNER and the potato set, which are fully labelled, and 0.5 in CropDP's."""


def is_partly_labelled(corpus: Corpus) -> bool:
    return unlabelled_share(corpus.examples) >= _PARTLY_LABELLED


def warnings(
    corpora: Sequence[Corpus], partial: Sequence[Corpus], asked: TaggerOptions, trained: TaggerInfo
) -> list[Note]:
    notes = [Note(code=code, message=message) for code, message in _remarks(corpora, partial, asked, trained)]
    return [*(note for corpus in corpora for note in corpus.warnings), *notes]


def _remarks(
    corpora: Sequence[Corpus], partial: Sequence[Corpus], asked: TaggerOptions, trained: TaggerInfo
) -> Iterator[tuple[str, str]]:
    for corpus in partial:
        yield (
            "partly_labelled",
            (
                f"{corpus.name} labels a name in some places and not in others. "
                "Its sentences without a label were left out. "
                "The tagger will miss names, and the held-out score counts some true ones as wrong."
            ),
        )
    for corpus in corpora:
        if len(lacking := set(trained.types) - corpus.types) > len(trained.types) / 3:
            yield (
                "types_differ",
                (
                    f"{corpus.name} never labels {', '.join(sorted(lacking))}, and so teaches the tagger "
                    "to miss them. Where two files spell one type differently, give --rename OLD=NEW."
                ),
            )
    if not any(map(graph_type, trained.types)):
        yield (
            "no_graph_types",
            "The graph knows none of these types. Give --rename OLD=disease, pest or plant.",
        )
    if not trained.languages:
        yield (
            "no_language",
            "The texts are not plainly Chinese, English or French: the graph will not use the tagger.",
        )
    if trained.held_out is None and asked.held_out != 0:
        yield "not_scored", "There are too few texts to hold any out, so the tagger has no score."
    if asked.architecture is None and not has_part(trained.options, "encoder"):
        yield "no_train_extra", f"A CRF was trained, as the neural taggers need PyTorch. {HOW_TO_INSTALL}"
