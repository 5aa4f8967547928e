import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from plantclinic.errors import ModelError
from plantclinic.models.checkpoints import DEFAULT, SMALL, WEIGHTS_FILE, fetch_weights
from plantclinic.models.image_encoder import PATCHES, ImageEncoder, patch_grid, pixels
from plantclinic.progress import silent
from plantclinic.settings import Settings

SMALL_CONFIG = '{"model_type": "dinov2", "hidden_size": 384}'
ASSESS = """
import sys
from PIL import Image
from plantclinic.diagnosis.classifier import *
Image.new("RGB", (99, 99)).save("blank.png")
from plantclinic.readers.photos import read_photo
PhotoClassifier(Settings()).assess([read_photo(Path("blank.png"))], None, Wording(), lambda *names: "")
print(*sys.modules)
"""


def python(code, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name} | variables
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


@given(st.integers(1, 9000), st.integers(1, 9000))
def test_every_shape_costs_about_the_same(width, height):
    columns, rows = patch_grid(width, height)
    assert columns * rows == pytest.approx(PATCHES, rel=0.12)
    assert (columns - rows) * (width - height) >= 0


def test_a_folder_converts_once_and_counts_as_the_same_encoder(tmp_path, speckled):
    (tmp_path / "config.json").write_text(SMALL_CONFIG)
    (tmp_path / WEIGHTS_FILE).symlink_to(fetch_weights(SMALL, Settings().cache / "downloads", silent))
    steps, cache, image = [], tmp_path / "cache", speckled((60, 150, 60), 0)
    copy = ImageEncoder(Settings(image_encoder=str(tmp_path), cache=cache), lambda *step: steps.append(step))
    named = ImageEncoder(Settings(image_encoder=SMALL.name, cache=cache), lambda *step: steps.append(step))
    assert np.array_equal(copy.encode(image), named.encode(image))
    assert copy.identity == named.identity
    assert steps == [("Converting the image encoder", 0, 1), ("Converting the image encoder", 1, 1)]


def test_a_photo_that_comes_twice_is_encoded_once(speckled, monkeypatch):
    encoder, runs = ImageEncoder(Settings()), []
    run = encoder.session.run
    monkeypatch.setattr(encoder.session, "run", lambda *given: runs.append(given) or run(*given))
    first, again, other = (encoder.encode(speckled((60, 150, 60), seed)) for seed in (0, 0, 1))
    assert len(runs) == 2
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_vector_is_close_to_pytorchs(encoder, shared_data):
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    import torch

    from plantclinic.readers.photos import read_photo

    image = read_photo(min(shared_data.glob("photos/train/wheat/loose smut/*.jpg"))).image
    model = transformers.AutoModel.from_pretrained(DEFAULT.name, revision=DEFAULT.revision)
    with torch.no_grad():
        expected = model(torch.from_numpy(pixels(image))).pooler_output[0].numpy()
    class_token = encoder.encode(image).reshape(4, -1)[2]
    assert np.corrcoef(class_token, expected)[0, 1] > 0.97


def test_an_unusable_encoder_is_explained(tmp_path, speckled):
    def encode(name):
        ImageEncoder(Settings(image_encoder=str(name), cache=tmp_path / "cache")).encode(speckled(0, 0))

    with pytest.raises(ModelError, match="neither a folder nor one of"):
        encode("someone/model")
    with pytest.raises(ModelError, match=r"config\.json"):
        encode(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(ModelError, match="not a DINOv2 model"):
        encode(tmp_path)
    (tmp_path / "config.json").write_text(SMALL_CONFIG)
    save_file({"other": np.zeros(1)}, tmp_path / WEIGHTS_FILE)
    with pytest.raises(ModelError, match="no usable dinov2-small weights"):
        encode(tmp_path)
    assert not list(tmp_path.rglob("*.onnx"))


def test_a_first_run_without_a_network_says_what_to_do(tmp_path):
    empty = {"PLANTCLINIC_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    assert "connect to the internet once" in python(ASSESS, tmp_path, **empty).stderr


def test_a_later_run_loads_no_hub_client_and_keeps_no_device_id(encoder, speckled, tmp_path):
    encoder.encode(speckled((60, 150, 60), 0))
    user = tmp_path / "user"
    user.mkdir()
    places = {"HOME": str(user), "XDG_CACHE_HOME": str(user), "PLANTCLINIC_CACHE": str(Settings().cache)}
    modules = set(python(ASSESS, tmp_path, **places).stdout.split())
    assert "onnxruntime" in modules
    assert not modules & {"huggingface_hub", "torch", "transformers", "onnx", "scipy"}
    assert not list(user.iterdir())
