"""The engine that needs no server."""

from dataclasses import dataclass, field
from pathlib import Path

from plantclinic.knowledge.retrieval.bm25 import LocalKeywords
from plantclinic.knowledge.retrieval.engines import KeywordIndex, VectorTable
from plantclinic.knowledge.retrieval.vector_source import VectorSource
from plantclinic.knowledge.retrieval.vector_table import FileTable
from plantclinic.progress import Progress
from plantclinic.store.database import Database


@dataclass
class LocalEngine:
    folder: Path
    database: Database
    progress: Progress
    keywords: KeywordIndex = field(default_factory=LocalKeywords)

    def table(self, source: VectorSource) -> VectorTable:
        return FileTable(source, self.folder, self.database, self.progress)

    def discard(self) -> None:
        for file in self.folder.glob("*-*.npz"):
            file.unlink(missing_ok=True)
