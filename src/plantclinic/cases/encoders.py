"""Which text encoder a home uses: the stock one, until a trained one has done better."""

from dataclasses import dataclass
from pathlib import Path

from plantclinic.cases.corpus import FOLDS
from plantclinic.cases.texts import Inputs
from plantclinic.cases.training.manifest import options_of
from plantclinic.cases.trials import HELD_OUT
from plantclinic.drafts import flush, save_text
from plantclinic.models.text_encoder import TextEncoder, exported_encoder, stock_encoder
from plantclinic.progress import Progress
from plantclinic.settings import Settings


@dataclass(frozen=True)
class CaseEncoder:
    model: TextEncoder
    inputs: Inputs = "description"
    trained: bool = False

    @classmethod
    def from_folder(cls, folder: Path) -> "CaseEncoder":
        return cls(exported_encoder(folder), options_of(folder).inputs, trained=True)

    @property
    def unseen_folds(self) -> tuple[int, ...]:
        return HELD_OUT if self.trained else tuple(range(FOLDS))


class Encoders:
    """Trained encoders lie in folders named by their identity, and one small file names the one in use."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings = settings
        self._progress = progress
        self.folder = settings.home / "encoders"

    def name_in_use(self) -> str:
        """Empty for the stock encoder."""
        try:
            return (self.folder / "in-use").read_text(encoding="utf-8").strip()
        except FileNotFoundError:
            return ""

    def named(self, name: str) -> CaseEncoder:
        if name:
            return CaseEncoder.from_folder(self.folder / name)
        return CaseEncoder(stock_encoder(self._settings, self._progress))

    def switch_to(self, name: str) -> None:
        flush(*(self.folder / name).iterdir(), self.folder / name)
        save_text(self.folder / "in-use", name)
