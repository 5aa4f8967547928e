import numpy as np
import pytest
from PIL import Image

from plantclinic.models.vector_cache import VectorCache

RED, GREEN = (Image.new("RGB", (4, 4), colour) for colour in ((200, 10, 30), (20, 180, 40)))


class Counting:
    identity, calls = "fictional", 0

    def encode(self, image):
        self.calls += 1
        return np.array(image.getpixel((0, 0)), np.float32) / 7


@pytest.fixture
def encoder():
    return Counting()


def test_a_photo_is_encoded_once(encoder, tmp_path):
    first, again = (VectorCache(encoder, tmp_path).encode(RED) for _ in range(2))
    assert (again.tolist(), again.dtype, encoder.calls) == (first.tolist(), np.float32, 1)


def test_any_damage_is_noticed_and_mended(encoder, tmp_path):
    cache = VectorCache(encoder, tmp_path)
    cache.encode(GREEN)
    [file] = (tmp_path / encoder.identity).iterdir()
    of_another_photo = file.read_bytes()
    file.unlink()
    right = cache.encode(RED).tolist()
    [file] = (tmp_path / encoder.identity).iterdir()
    whole = file.read_bytes()
    flipped = [whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :] for at, byte in enumerate(whole)]
    cut = [whole[:at] for at in range(len(whole))]
    for damaged in (*flipped, *cut, whole + bytes(4), bytes(len(whole)), of_another_photo):
        file.write_bytes(damaged)
        assert (cache.encode(RED).tolist(), file.read_bytes()) == (right, whole)
