"""Photos as phones and cameras save them, read into upright 8-bit RGB of a bounded size."""

import hashlib
import io
import math
import struct
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageFile, ImageOps, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from plantclinic.errors import PhotoError

MAX_BYTES = 50_000_000
MAX_PIXELS = 80_000_000
KEPT_PIXELS = 672 * 672
"""The area that a larger photo is shrunk to: more than the encoder looks at, little enough to keep."""
SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif"})

_DECODER_FAULTS = (OSError, ValueError, SyntaxError, RuntimeError, EOFError, struct.error)
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")


@dataclass(frozen=True)
class Photo:
    name: str
    sha256: str
    """Of the file as it was given."""
    image: Image.Image = field(repr=False, compare=False)
    """Upright RGB without metadata, of about KEPT_PIXELS at most."""


def read_photo(source: Path | bytes, name: str = "the photo") -> Photo:
    """A file goes by its own name."""
    name = name if isinstance(source, bytes) else source.name
    label = name if isinstance(source, bytes) else str(source)
    content = source if isinstance(source, bytes) else _read_file(source)
    if len(content) > MAX_BYTES:
        raise PhotoError(f"Cannot read {label}: the file is over the limit of {MAX_BYTES // 10**6} MB.")
    return Photo(printable(name), hashlib.sha256(content).hexdigest(), _decode(content, label))


def as_jpeg(photo: Photo) -> bytes:
    """Its pixels alone: no place, time, camera or thumbnail."""
    file = io.BytesIO()
    photo.image.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def printable(name: str) -> str:
    """File names need not be valid Unicode, but results must be."""
    return name.encode(errors="replace").decode()


def _read_file(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PhotoError(f"Cannot read {path}: it is a folder, not a photo.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise PhotoError(f"Cannot read {path}: there is no such file.") from None
    except OSError as error:
        raise PhotoError(f"Cannot read {path}: {error.strerror}.") from None


def _decode(content: bytes, label: str) -> Image.Image:
    decoder = _decoder_for(content)
    if decoder is None:
        raise PhotoError(f"Cannot read {label}: it is not a JPEG, PNG, WebP or HEIC photo.")
    try:
        # Image.open would warn or raise by a process-wide pixel limit of its own, before ours.
        with decoder(io.BytesIO(content)) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PhotoError(
                    f"Cannot read {label}: {image.width} x {image.height} pixels is over "
                    f"the limit of {MAX_PIXELS // 10**6} megapixels."
                )
            return _upright_rgb(image)
    except (*_DECODER_FAULTS, Image.DecompressionBombError):
        raise PhotoError(f"Cannot read {label}: the photo is truncated or damaged.") from None


def _decoder_for(content: bytes) -> type[ImageFile.ImageFile] | None:
    if content.startswith(b"\xff\xd8\xff"):
        return JpegImagePlugin.JpegImageFile
    if content.startswith(b"\x89PNG\r\n\x1a\n"):
        return PngImagePlugin.PngImageFile
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        return WebPImagePlugin.WebPImageFile
    if content[4:8] == b"ftyp" and content[8:12] in _HEIF_BRANDS:
        from pillow_heif import HeifImageFile

        return HeifImageFile
    return None


def _upright_rgb(image: Image.Image) -> Image.Image:
    image.draft(None, _kept_size(image))
    image.load()
    with suppress(*_DECODER_FAULTS, TypeError):  # Damaged EXIF does not make the pixels unusable.
        ImageOps.exif_transpose(image, in_place=True)
    rgb = _as_rgb(image)
    kept = rgb.resize(_kept_size(rgb), Image.Resampling.LANCZOS, reducing_gap=3)
    kept.info = {}
    return kept


def _kept_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(KEPT_PIXELS / (image.width * image.height)))
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
        return image.convert("I").point(lambda level: level / 257).convert("RGB")
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        sheet = Image.new("RGB", image.size, "white")
        sheet.paste(layer, mask=layer)
        return sheet
    return image if image.mode == "RGB" else image.convert("RGB")
