import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

from plantclinic.errors import ModelError
from plantclinic.models.checkpoints import MINILM, fetch_tokenizer, fetch_weights
from plantclinic.models.text_encoder import exported_encoder, stock_encoder
from plantclinic.progress import silent
from plantclinic.settings import Settings

CONFIG = '{"model_type": "bert", "hidden_size": 384, "num_hidden_layers": 12}'
TEXTS = [
    "tomato leaves are turning yellow",
    "番茄叶片发黄",
    "worms bore holes into the fruit",
    "虫子在果实上钻洞",
    "feuilles de tomate jaunes",
    "",
    "wilt " * 500,
    *(f"spots on {number} leaves" for number in range(90)),
]
ENCODE = """
import sys
from plantclinic.models.text_encoder import Settings, stock_encoder
stock_encoder(Settings()).encode(["wilt"])
print(*sys.modules)
"""


@pytest.fixture(scope="module")
def encoder():
    return stock_encoder(Settings())


def python(code, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


def test_each_text_gets_a_unit_row(encoder):
    vectors = encoder.encode([*TEXTS, "a lone \ud800 surrogate", TEXTS[0]])
    assert (vectors.shape, vectors.dtype) == ((len(TEXTS) + 2, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[0], vectors[-1])
    assert encoder.encode([]).shape == (0, 384)


def test_a_vector_does_not_depend_on_its_batch_or_thread(encoder):
    with ThreadPoolExecutor(4) as pool:
        alone = np.vstack(list(pool.map(lambda text: encoder.encode([text]), TEXTS)))
    assert np.array_equal(encoder.encode(TEXTS), alone)


def test_chinese_finds_its_english_meaning(encoder):
    yellow, yellow_zh, borer, borer_zh = encoder.encode(TEXTS[:4])
    assert yellow @ yellow_zh > yellow @ borer_zh + 0.2
    assert borer @ borer_zh > borer @ yellow_zh + 0.2


def test_what_follows_the_token_limit_is_not_read(encoder):
    within, full = "leaf " * 20, "the " * encoder.max_tokens
    first, second, third, fourth = encoder.encode(
        [within + "rot", within + "fly", full + "rot", full + "fly"]
    )
    assert not np.array_equal(first, second)
    assert np.array_equal(third, fourth)


def test_the_identity_needs_no_model_and_suits_a_file_name(encoder, tmp_path):
    assert stock_encoder(Settings(cache=tmp_path / "cache")).identity == encoder.identity
    assert re.fullmatch("[a-z0-9-]+", encoder.identity)
    assert not (tmp_path / "cache").exists()


def test_a_copy_in_a_folder_is_the_same_encoder(encoder, tmp_path):
    (tmp_path / "config.json").write_text(CONFIG)
    for fetch in (fetch_weights, fetch_tokenizer):
        file = fetch(MINILM, Settings().cache / "downloads", silent)
        (tmp_path / file.name).symlink_to(file)
    steps, settings = [], Settings(text_encoder=str(tmp_path), cache=tmp_path / "cache")
    copy = stock_encoder(settings, lambda *step: steps.append(step))
    assert copy.identity == encoder.identity
    assert np.array_equal(copy.encode(TEXTS[:4]), encoder.encode(TEXTS[:4]))
    assert steps == [("Converting the text encoder", 0, 1), ("Converting the text encoder", 1, 1)]


def test_an_unusable_folder_is_explained(tmp_path):
    def encode(name):
        stock_encoder(Settings(text_encoder=str(name), cache=tmp_path / "cache")).encode(["wilt"])

    with pytest.raises(ModelError, match=r"text encoder .* is neither a folder nor"):
        encode("facebook/dinov2-small")
    (tmp_path / "config.json").write_text(CONFIG.replace("12", "6"))
    with pytest.raises(ModelError, match="not a copy of the multilingual MiniLM"):
        encode(tmp_path)
    (tmp_path / "config.json").write_text(CONFIG)
    save_file({"other": np.zeros(1)}, tmp_path / "model.safetensors")
    with pytest.raises(ModelError, match=r"tokenizer\.json"):
        encode(tmp_path)
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="no usable multilingual-minilm weights"):
        encode(tmp_path)
    assert not list(tmp_path.rglob("*.onnx"))


@pytest.mark.parametrize(
    ("manifest", "fault"),
    [
        (None, "Cannot read"),
        ("[", "is damaged"),
        ('{"format": 1, "identity": "../up", "max_tokens": 80}', "is damaged"),
        ('{"format": 2}', "needs a newer plantclinic"),
        ('{"format": 1, "identity": "trained-0", "max_tokens": 80}', "train it again"),
    ],
)
def test_a_broken_export_is_explained(tmp_path, manifest, fault):
    if manifest:
        (tmp_path / "manifest.json").write_text(manifest)
    with pytest.raises(ModelError, match=fault):
        exported_encoder(tmp_path).encode(["wilt"])


def test_a_first_run_without_a_network_says_what_to_do(tmp_path):
    empty = {"PLANTCLINIC_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    assert "set PLANTCLINIC_TEXT_ENCODER to a folder" in python(ENCODE, **empty).stderr


def test_a_later_run_loads_neither_pytorch_nor_the_hub_client(encoder):
    encoder.encode(["wilt"])
    modules = set(python(ENCODE).stdout.split())
    assert "onnxruntime" in modules
    assert not modules & {"huggingface_hub", "torch", "transformers", "onnx"}


@pytest.mark.train
def test_the_vectors_are_close_to_those_of_sentence_transformers(encoder):
    from sentence_transformers import SentenceTransformer

    from plantclinic.models.training.sources import pretrained_folder

    reference = SentenceTransformer(str(pretrained_folder(MINILM.name, Settings(), silent)), device="cpu")
    texts = [text for text in TEXTS[:12] if len(text) < 100]
    cosines = (encoder.encode(texts) * reference.encode(texts, normalize_embeddings=True)).sum(axis=1)
    assert cosines.min() > 0.99
