"""Takes the README's two pictures, of a described case in a new home. It needs the dev extra and Chromium."""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from PIL import Image

from plantclinic import Clinic
from plantclinic.clinic.facade import local_today
from plantclinic.web.app import create_app

ROOT = Path(__file__).resolve().parents[1]
JOB = {
    "region": "FR",
    "setting": "field",
    "user": "professional",
    "stage": 51,
    "flowering": False,
    "used": [],
}
MIX = {"area": "1500 m²", "tank": "15 L", "water": "400 L/ha"}
PICTURES = {
    "laptop": (
        "en",
        1280,
        "tomato",
        "The old leaves have brown spots with rings like a target. No white mould.",
    ),
    "phone": ("zh", 390, "番茄", "老叶上有褐色病斑，有同心轮纹，叶片发黄，没有白霉。"),
}

if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "tests"))
    from browsing import chromium, tab
    from serving import served

    with (
        tempfile.TemporaryDirectory() as home,
        Clinic(home) as clinic,
        served(create_app(clinic)) as address,
        chromium() as browser,
    ):
        for name, (lang, width, crop, symptoms) in PICTURES.items():
            harvest, file = local_today() + timedelta(days=45), ROOT / "docs" / "pictures" / f"{name}.png"
            result = clinic.consult(crop=crop, symptoms=symptoms, lang=lang, harvest=harvest, **JOB, **MIX)
            with tab(browser, address, width, device_scale_factor=1.5) as page:
                page.goto(f"/consultations/{result.id}?lang={lang}")
                if name == "phone":
                    page.evaluate("document.getElementById('option-1').scrollIntoView()")
                page.screenshot(path=file)
            Image.open(file).convert("RGB").quantize(256).save(file, optimize=True)
