"""Trains an encoder on the clinic's records, and puts it in use only if it ranks held-out ones better."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from filelock import Timeout

from plantclinic.cases.calibration import calibrate
from plantclinic.cases.corpus import Corpus, Story
from plantclinic.cases.encoders import CaseEncoder
from plantclinic.cases.index import CaseIndex
from plantclinic.cases.signals import scores, shares
from plantclinic.cases.texts import answer_label
from plantclinic.cases.training.fitting import train_encoder
from plantclinic.cases.trials import HELD_OUT, trials
from plantclinic.drafts import sweep_drafts
from plantclinic.errors import InputError, StoreError
from plantclinic.metrics import ranking_scores
from plantclinic.models.training.extra import require_train_extra
from plantclinic.progress import Progress
from plantclinic.results.encoders import TrainingOptions
from plantclinic.results.records import Record
from plantclinic.results.similar import CaseTraining, RankingScores
from plantclinic.search.vectors import VectorStore
from plantclinic.settings import Settings
from plantclinic.store import records as store
from plantclinic.store.database import Database

LEAST_HELD_OUT = 20


@dataclass(frozen=True)
class Tuner:
    database: Database
    index: CaseIndex
    settings: Settings
    progress: Progress

    def train(self, options: TrainingOptions) -> CaseTraining:
        require_train_extra()
        try:
            with self.database.lock("case-training").acquire(timeout=0):
                return self._train(options)
        except Timeout:
            raise InputError("Another training is running in this home.") from None
        except OSError as error:
            raise StoreError(f"Cannot write the encoder to {self.index.encoders.folder}: {error}.") from error

    def _train(self, options: TrainingOptions) -> CaseTraining:
        with self.database.reading() as connection:
            stored = list(store.records_changed(connection, 0))
        encoders, training = self.index.encoders, _training_part([record for _, record in stored])
        name = encoders.name_in_use()
        before = self._tried(encoders.named(name), stored)
        folder = encoders.folder / "candidate"
        train_encoder(
            training, options, encoders.folder / "work", folder, self.progress, settings=self.settings
        )
        candidate = CaseEncoder.from_folder(folder)
        after = self._tried(candidate, stored)
        replaced = after.reciprocal_rank > before.reciprocal_rank
        if replaced:
            name = candidate.model.identity
            shutil.rmtree(encoders.folder / name, ignore_errors=True)
            folder.replace(encoders.folder / name)
            encoders.switch_to(name)
        identity = encoders.named(name).model.identity
        self._sweep(identity)
        return CaseTraining(
            options=options,
            trained_on=len(training),
            before=before,
            after=after,
            replaced=replaced,
            encoder=identity,
        )

    def _tried(self, encoder: CaseEncoder, stored: Sequence[tuple[int, Record]]) -> RankingScores:
        """Builds the encoder's whole index beside the one in use, which goes on serving."""
        corpus = Corpus(self.index.standards, encoder.inputs)
        corpus.add(stored)
        vectors = VectorStore(encoder.model, self.index.files.folder).vectors(
            corpus.encoder_texts, self.progress
        )
        calibration = calibrate(corpus, vectors, encoder.unseen_folds, self.progress)
        with self.index.upkeep.taken():
            self.index.files.save_calibration(encoder.model.identity, corpus, calibration)
        ranks = []
        for trial in trials(corpus, vectors, HELD_OUT, self.progress):
            answers = corpus.columns[trial.answer]
            parts = shares(
                answers, scores(trial.signals, calibration.weights[trial.answer], len(corpus)), trial.voters
            )
            own = parts[answers[trial.row]]
            ranks.append(int(np.sum(parts >= own)) if own else None)
        return ranking_scores(ranks)

    def _sweep(self, in_use: str) -> None:
        self.index.keep_only(in_use)
        sweep_drafts(self.index.encoders.folder)
        for folder in self.index.encoders.folder.iterdir():
            if folder.is_dir() and folder.name != in_use:
                shutil.rmtree(folder, ignore_errors=True)


def _training_part(records: Sequence[Record]) -> list[Record]:
    answered = [record for record in records if answer_label(record)]
    training = [record for record in answered if Story.of(record).fold not in HELD_OUT]
    if (held_out := len(answered) - len(training)) < LEAST_HELD_OUT:
        raise InputError(
            f"The clinic has {len(answered)} records with a prescription or a diagnosis, which is too few to "
            f"train on: the tenth that is held out must have {LEAST_HELD_OUT}, and has {held_out}."
        )
    return training
