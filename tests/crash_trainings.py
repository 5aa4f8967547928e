"""The trainings that need PyTorch, on a tiny BERT with random weights, over the model of an earlier one."""

import itertools
from copy import deepcopy
from functools import cache

from crash_scenarios import tagger_seen, write_table
from crashing import Scenario
from fictional_entities import sentences, write_bio
from fictional_records import case

from plantclinic.cases.encoders import Encoders
from plantclinic.cases.training.manifest import options_of
from plantclinic.cases.tuning import Tuner
from plantclinic.results.similar import RankingScores

SIGNS = {"mancozeb": ["spots", "blight"], "imidacloprid": ["curl", "aphids"], "spinosad": ["holes", "worms"]}
ASIDES = ["on old leaves", "after rain", "since last week", "on new shoots", "near the road", "under glass"]
PLOTS = ["north", "south", "east", "west", "low", "high", "wet", "dry"]


def case_encoder(folder):
    stories = [
        (f"{sign} {aside} {plot}", active)
        for active, signs in SIGNS.items()
        for sign, aside, plot in itertools.product(signs, ASIDES, PLOTS)
    ]
    encoder = _tiny_bert(folder / "bert", {word for story, _ in stories for word in story.split()})
    options = {"encoder": encoder, "pairs": 256, "batch_size": 128, "epochs": 1}

    def prepare(clinic):
        clinic.cases.import_file(write_table(folder / "old.csv", [case(*each) for each in stories]))
        assert clinic.cases.train(**options, seed=1).replaced

    def seen(clinic):
        found = clinic.cases.similar(symptoms="aphids after rain")
        in_use = Encoders(clinic._parts.settings, None).name_in_use()
        return (
            in_use,
            [(each.id, each.similarity) for each in found.cases],
            [each.code for each in found.warnings],
        )

    return Scenario(["cases", "train", *_flags(options), "--seed", 2], seen, prepare)


def neural_tagger(folder):
    """The encoder is frozen, so that its states are kept on disk too."""
    old = write_bio(folder / "old.bio", sentences()[::3])
    new = write_bio(folder / "new.bio", sentences(disease="PET")[::3])
    encoder = _tiny_bert(folder / "bert", {sign for example in sentences() for sign in example.text})
    options = {"architecture": "encoder-bilstm-crf", "encoder": encoder, "epochs": 1}
    return Scenario(
        ["entities", "train", new, *_flags(options)],
        lambda clinic: (clinic.entities.info().identity, tagger_seen(clinic)),
        lambda clinic: clinic.entities.train(old, **options),
    )


SCENARIOS = {each.__name__: each for each in (case_encoder, neural_tagger)}


def _flags(options):
    return [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", value)]


def _tiny_bert(folder, words):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    _warm()
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=1100, initializer_range=0.2, **sizes)).save_pretrained(folder)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(words)]
    BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


@cache
def _warm():
    """Each step saves a snapshot, a graph is traced once, and the case encoder of the higher seed wins."""
    import torch

    from plantclinic.cases.training import loop as case_loop
    from plantclinic.cases.training import tracing
    from plantclinic.knowledge.tagging.training import encoder, loop

    graphs, trace, tried = {}, tracing.trace_wrapper, Tuner._tried

    def traced_once(wrapper, output):
        wrapper.eval().model.set_attn_implementation("eager")
        if output not in graphs:
            graphs[output] = trace(wrapper, output)
        return deepcopy(graphs[output])

    def by_seed(tuner, tried_encoder, stored):
        seed = options_of(tried_encoder.model._model().folder).seed if tried_encoder.trained else 0
        return RankingScores(top=tried(tuner, tried_encoder, stored).top, reciprocal_rank=seed / 10)

    torch.set_num_threads(1)  # A fork inherits no threads.
    case_loop.SNAPSHOT_SECONDS = loop.SNAPSHOT_SECONDS = 0
    tracing.trace_wrapper = encoder.trace_wrapper = traced_once
    Tuner._tried = by_seed
