"""What speed.py times. A side loads in its constructor, and is then called with one piece of work at a time.

Each imports its own libraries, since each runs in a process of its own.
"""

import hashlib
import json
import re
from collections import Counter
from datetime import date
from pathlib import Path

DINO = {"revision": "f9e44c814b77203eaa57a6bdbbd535f21ede1415"}
DINO_NAME = "facebook/dinov2-base"
MINILM = {"revision": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"}
MINILM_NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REGISTER_DATE = date(2025, 9, 23)
TOP = 5

CLASSIFY_ONE_PHOTO = f"""
import sys
import numpy, torch
from PIL import Image
from transformers import AutoModelForImageClassification
model = AutoModelForImageClassification.from_pretrained(
    "{DINO_NAME}", revision="{DINO["revision"]}", num_labels=23, local_files_only=True
)
levels = numpy.asarray(Image.open(sys.argv[1]).convert("RGB").resize((224, 224)), "float32") / 255
with torch.inference_mode():
    print(model(torch.from_numpy(levels).permute(2, 0, 1)[None]).logits.argmax())
"""


class Side:
    def prepare(self, work):
        """Not timed."""
        return work

    def answer(self, output):
        """Not timed."""
        return output


class Consulting(Side):
    """From the photo's file to the stored prescription."""

    def __init__(self, home):
        from plantclinic import Clinic

        self.clinic = Clinic(home, today=lambda: REGISTER_DATE)

    def __call__(self, photo):
        return self.clinic.consult(photo, region="FR")

    def answer(self, consultation):
        return [(each.crop, each.problem) for each in consultation.candidates[:1]]


class ForwardPass(Side):
    """Only the model is timed. Its tokens then go through the shipped head, for the accuracy."""

    def __init__(self):
        from transformers import AutoModel

        self.model = AutoModel.from_pretrained(DINO_NAME, **DINO).eval()

    def prepare(self, photo):
        import torch

        from plantclinic.models.image_encoder import pixels
        from plantclinic.readers.photos import read_photo

        return torch.from_numpy(pixels(read_photo(photo).image))

    def __call__(self, pixels):
        import torch

        with torch.inference_mode():
            return self.model(pixel_values=pixels, output_hidden_states=True)

    def answer(self, output):
        import torch

        from plantclinic.diagnosis.head import shipped_head

        with torch.inference_mode():
            layers = self.model.layernorm(output.hidden_states[11])[0], output.last_hidden_state[0]
            vector = torch.cat([part for each in layers for part in (each[0], each[1:].std(0, correction=0))])
        head = shipped_head()
        return [head.card.names[head.evidence(vector.numpy()).support.argmax()]]


class Encoding(Side):
    def __init__(self):
        from plantclinic.models.text_encoder import stock_encoder
        from plantclinic.settings import Settings

        self.encoder = stock_encoder(Settings())

    def __call__(self, texts):
        return self.encoder.encode(texts)


class SentenceTransformers(Side):
    def __init__(self):
        from sentence_transformers import SentenceTransformer

        self.model = SentenceTransformer(MINILM_NAME, device="cpu", **MINILM)

    def __call__(self, texts):
        return self.model.encode(texts, normalize_embeddings=True, show_progress_bar=False)


class Searching(Side):
    """All three channels, the passages, and the standing of each pesticide in them."""

    def __init__(self, home):
        from plantclinic import Clinic

        self.clinic = Clinic(home, today=lambda: REGISTER_DATE)

    def __call__(self, question):
        return self.clinic.knowledge.search(question, limit=TOP, rerank=False)

    def answer(self, found):
        documents = (hit.document for hit in found.hits if not hit.document.is_starter)
        return [name for each in documents for name in (each.url, each.title)]


class PapersStack(Side):
    """Chunks of 1,500 characters, and the wheat paper's weights in a fusion of ranks."""

    DEPTH = 50

    def __init__(self, sheets, kept_in):
        import chromadb
        from rank_bm25 import BM25Okapi

        self.encode = SentenceTransformers()
        self.names, texts = zip(*_chunks(sheets), strict=True)
        self.bm25 = BM25Okapi([*map(_terms, texts)])
        client = chromadb.PersistentClient(kept_in, chromadb.Settings(anonymized_telemetry=False))
        name = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
        self.chroma = client.get_or_create_collection(
            name, embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
        )
        for start in range(self.chroma.count(), len(texts), 256):
            batch = list(texts[start : start + 256])
            ids = [str(start + row) for row in range(len(batch))]
            self.chroma.add(ids=ids, embeddings=self.encode(batch), documents=batch)

    def __call__(self, question):
        by_words = self.bm25.get_scores(_terms(question)).argsort()[::-1][: self.DEPTH].tolist()
        by_meaning = self.chroma.query(self.encode([question]), n_results=self.DEPTH)["ids"][0]
        fused = Counter()
        for weight, rows in ((0.45, by_words), (0.35, map(int, by_meaning))):
            for rank, row in enumerate(rows, 1):
                fused[row] += weight / (60 + rank)
        return [*dict.fromkeys(self.names[row] for row, _ in fused.most_common())][:TOP]


def _terms(text):
    """Words, and pairs of Chinese characters: on spaces alone, BM25 would find nothing in Chinese."""
    return re.findall(r"[a-z0-9]+", text.lower()) + re.findall(r"(?=([一-鿿]{2}))", text)


def _chunks(folder):
    for name, title, fields in _sheets(folder):
        text = "\n".join(" ".join(each) if isinstance(each, list) else str(each) for each in fields)
        for start in range(0, max(1, len(text) - 150), 1350):
            yield name, f"{title}\n{text[start : start + 1500]}"


def _sheets(folder: Path):
    from python_calamine import CalamineWorkbook

    for line in (folder / "uc-ipm.jsonl").read_text(encoding="utf-8").splitlines():
        sheet = json.loads(line)
        yield sheet.pop("url"), sheet.pop("name"), sheet.values()
    for path in sorted((folder / "cropdp").iterdir()):
        with path.open("rb") as file:
            rows = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python()
        yield from ((title, title, fields) for title, *fields in rows[1:])
