"""Cases as a form or a phone sends them."""

import io

from lxml import html
from PIL import ExifTags, Image

BLIGHT = {"crop": "tomato", "problem": "late blight", "region": "FR"}
AS_SCRIPT = {"Accept": "application/json"}


def phone_photo(colour="green", size=(120, 80), kind="JPEG"):
    """Held upright, so stored on its side, and with all that a phone notes of it."""
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "PRIVATE"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (48.0, 51.0, 0.0)
    private = {"exif": exif.tobytes(), "comment": b"PRIVATE", "xmp": b"<x>PRIVATE</x>"}
    Image.new("RGB", size, colour).save(file, kind, **private)
    return file.getvalue()


def attached(*photos):
    return [("photos", ("PRIVATE.jpg", photo, "image/jpeg")) for photo in photos]


def tree(response):
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def filled(response, form_id):
    """What a browser would send from the form as it stands."""
    values = {}
    for name, value in tree(response).get_element_by_id(form_id).form_values():
        values.setdefault(name, []).append(value)
    return values
