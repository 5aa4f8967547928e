"""Trains a tagger on labelled texts, scores it, and puts it in the home."""

import time
from collections.abc import Sequence
from pathlib import Path

from plantclinic.drafts import check_room
from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.tagging.corpora.examples import Doubts
from plantclinic.knowledge.tagging.corpora.label_studio import as_label_studio
from plantclinic.knowledge.tagging.corpora.reading import Corpus, merged
from plantclinic.knowledge.tagging.crf import fit_crf
from plantclinic.knowledge.tagging.hmm import fit_hmm
from plantclinic.knowledge.tagging.known_names import KnownNames, Sample
from plantclinic.knowledge.tagging.scoring import span_scores
from plantclinic.knowledge.tagging.shelf import EXAMPLES_FILE, Manifest, TaggerShelf, identity_of
from plantclinic.knowledge.tagging.trained import TrainedTagger
from plantclinic.knowledge.tagging.training import choices, remarks
from plantclinic.knowledge.tagging.training.samples import Lesson, lesson_of, samples_of, split
from plantclinic.models.training.extra import quiet_libraries
from plantclinic.models.training.sources import pretrained_folder
from plantclinic.progress import Progress
from plantclinic.results.entities import TaggerOptions, TaggerTraining
from plantclinic.settings import Settings


def train_tagger(
    corpora: Sequence[Corpus], asked: TaggerOptions, settings: Settings, progress: Progress
) -> TaggerTraining:
    """The earlier tagger stays in use until the new one is whole."""
    began, shelf, options = time.monotonic(), TaggerShelf(settings.home), choices.with_architecture(asked)
    progress("Preparing the sentences", 0, 1)
    partial = [corpus for corpus in corpora if remarks.is_partly_labelled(corpus)]
    examples = merged([each for corpus in corpora for each in corpus.examples], Doubts())
    trained_on, held_out = split(examples, options.held_out, options.seed)
    samples = samples_of(trained_on, {each.text for corpus in partial for each in corpus.examples})
    with shelf.changing():
        draft = shelf.new_draft()
        (draft / EXAMPLES_FILE).write_text(as_label_studio(examples), encoding="utf-8")
        manifest = _train(samples, choices.languages_of(examples), options, settings, draft, progress)
        progress("Scoring the held-out texts", 0, 1)
        found = TrainedTagger(draft, manifest).tag([example.text for example in held_out])
        scores = span_scores(held_out, found) if held_out else None
        manifest = manifest.model_copy(update={"held_out": scores, "seconds": time.monotonic() - began})
        shelf.install(draft, manifest)
    return TaggerTraining(**dict(manifest), warnings=remarks.warnings(corpora, partial, asked, manifest))


def _train(
    samples: list[Sample],
    languages: list[str],
    options: TaggerOptions,
    settings: Settings,
    draft: Path,
    progress: Progress,
) -> Manifest:
    types = [span.type for sample in samples for span in sample.spans]
    if not types:
        raise InputError("No entity is left to train on.")
    options = choices.settled(options, languages, sum(len(sample.words) for sample in samples))
    KnownNames.of(samples if options.known_names else []).write(draft)
    lesson = lesson_of(samples, sorted({*types}), hinted=options.known_names)
    options = _fit(lesson, options, settings, draft, progress)
    check_room(draft)  # CRFsuite says nothing of a full disk, and crashes on reading what it cut short.
    return Manifest(
        identity=identity_of(draft),
        options=options,
        types=sorted({*types}),
        languages=languages,
        sentences=len(samples),
        entities=len(types),
        seconds=0,
        held_out=None,
    )


def _fit(
    lesson: Lesson, options: TaggerOptions, settings: Settings, draft: Path, progress: Progress
) -> TaggerOptions:
    if options.architecture == "hmm":
        fit_hmm(*lesson, draft)
    elif options.architecture == "crf":
        fit_crf(lesson.sentences, lesson.answers, options.epochs or 1, draft, progress)
    else:
        pretrained = _fetched(options.encoder, settings, progress) if options.encoder else None
        options = choices.with_layers(options, pretrained) if pretrained else options
        with quiet_libraries():
            from plantclinic.knowledge.tagging.training.networks import fit_network

            fit_network(lesson, options, pretrained, draft.parent, draft, progress)
    return options


def _fetched(encoder: str, settings: Settings, progress: Progress) -> Path:
    try:
        return pretrained_folder(encoder, settings, progress)
    except ModelError as error:
        raise ModelError(f"{error} --architecture crf or bilstm-crf needs no encoder.") from error
