"""What a crash, a bad disk or another processor does to a cached model."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import constants

from plantclinic.errors import ModelError
from plantclinic.models import runtime
from plantclinic.models.cache import is_whole, made_once
from plantclinic.models.checkpoints import ENGLISH_MINILM, fetch_weights
from plantclinic.models.conversion import converted
from plantclinic.models.text_runner import TextRunner
from plantclinic.progress import silent
from plantclinic.settings import Settings

TEXTS = ["white powder on rose leaves", "holes in the fruit", "wilt"]
WEIGHTS = bytes(range(256)) * 400
FICTIONAL = replace(ENGLISH_MINILM, name="fictional/model", sha256=hashlib.sha256(WEIGHTS).hexdigest())
KILLED = """
import os, pathlib, sys
from plantclinic.models.cache import made_once
def write(draft):
    draft.mkdir()
    (draft / "half").write_text("half")
    os._exit(9)
made_once(pathlib.Path(sys.argv[1]), "model", "encoder", write)
"""


def write(draft):
    draft.mkdir()
    (draft / "weights.bin").write_bytes(WEIGHTS)


def vectors(cache):
    folder, on_gpu = converted(ENGLISH_MINILM, cache, silent)
    return TextRunner(folder, 128, "", on_gpu=on_gpu).encode(TEXTS)


@pytest.fixture
def cache(tmp_path):
    """With the downloads, and nothing converted."""
    fetch_weights(ENGLISH_MINILM, Settings().cache / "downloads", silent)
    (Settings().cache / "downloads").mkdir(parents=True, exist_ok=True)
    (tmp_path / "downloads").symlink_to(Settings().cache / "downloads")
    return tmp_path


@pytest.fixture
def hub(monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        body = WEIGHTS

        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", FICTIONAL.revision)
            self.send_header("ETag", FICTIONAL.sha256)
            self.send_header("Content-Length", str(len(self.body)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Hub
        server.shutdown()


def test_half_a_download_is_refused_and_then_fetched_again(hub, tmp_path):
    hub.body = WEIGHTS[:1000]
    with pytest.raises(ModelError, match="is damaged"):
        fetch_weights(FICTIONAL, tmp_path, silent)
    hub.body = WEIGHTS
    file = fetch_weights(FICTIONAL, tmp_path, silent)
    assert file.read_bytes() == WEIGHTS
    os.truncate(file, 1000)
    assert fetch_weights(FICTIONAL, tmp_path, silent).read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("weights.bin", WEIGHTS[:1000]),
        ("weights.bin", bytes(len(WEIGHTS))),
        ("weights.bin", None),
        ("contents.json", b""),
        ("contents.json", b"{}"),
        ("contents.json", b"[1]"),
        ("contents.json", None),
    ],
    ids=lambda value: str(value)[:13],
)
def test_a_damaged_conversion_is_made_anew(tmp_path, file, content):
    damaged = made_once(tmp_path, "model", "encoder", write) / file
    damaged.unlink()
    if content is not None:
        damaged.write_bytes(content)
        os.utime(damaged, (1, 1))  # The clock may not have moved since the conversion.
    assert not is_whole(damaged.parent)
    assert (made_once(tmp_path, "model", "encoder", write) / "weights.bin").read_bytes() == WEIGHTS


def test_a_copied_conversion_is_kept(tmp_path):
    made_once(tmp_path / "first", "model", "encoder", write)
    shutil.copytree(tmp_path / "first", tmp_path / "copy", copy_function=shutil.copyfile)
    os.utime(tmp_path / "copy/encoders/model/weights.bin", (1, 1))
    assert is_whole(made_once(tmp_path / "copy", "model", "encoder", pytest.fail))


def test_a_killed_conversion_leaves_nothing_behind_the_next(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False).returncode == 9
    assert [*tmp_path.rglob("half")]
    assert is_whole(made_once(tmp_path, "model", "encoder", write))
    assert not [*tmp_path.rglob("half")]


def test_a_real_model_with_wiped_weights_mends_itself(cache):
    expected = vectors(cache)
    with next(cache.glob("encoders/*/weights.bin")).open("r+b") as file:
        file.write(bytes(20_000_000))
    assert np.array_equal(vectors(cache), expected)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_the_model_for_a_gpu_gives_comparable_vectors(cache, monkeypatch):
    """The runtime here has no CUDA, and runs that model on the CPU."""
    expected = vectors(Settings().cache)
    monkeypatch.setattr(runtime, "has_gpu", lambda: True)
    cosines = (vectors(cache) * expected).sum(axis=1)
    assert 0.98 < cosines.min() < 0.99999


@pytest.mark.skipif(onnxruntime.get_device() != "CPU", reason="needs the default runtime")
def test_a_runtime_that_lists_cuda_but_cannot_start_it_has_no_gpu(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.warns(UserWarning, match="CUDAExecutionProvider"):
        assert not runtime.has_gpu.__wrapped__()
