"""A clinic with made-up sheets, for the chat and the knowledge pages. No statement or dose here is real."""

import json
import shutil

import pytest
from fictional import TODAY, use, write_export

from plantclinic import Clinic

MARKUP = '<img src=x onerror="alert()">'
SHEETS = [
    {
        "name": "Glass beetle",
        "hosts": "Elm, Zelkova",
        "description": f"The glass beetle is FICTIONAL. Adults overwinter in woodpiles {MARKUP} and sheds.",
        "damage": "Larvae chew irregular holes in young leaves.",
        "management": "Prune out dead limbs in winter. Trap the larvae with sticky bands on the trunk.",
        "url": "https://fictional.invalid/beetle",
    },
    {
        "name": "Late blight on tomato",
        "hosts": "Tomato",
        "description": "This FICTIONAL account of late blight is caused by Phytophthora infestans.",
        "symptoms": "Leaves have greasy brown spots with white mold underneath.",
        "management": "Remove volunteer plants. Avoid overhead watering. Spray mancozeb at 88 g/L. "
        "Fungicides such as azoxystrobin protect new leaves.",
    },
    {
        "name": "Early blight on tomato",
        "hosts": "Tomato",
        "symptoms": "Leaves have brown spots with concentric rings.",
        "management": "Rotate with lettuce for two years. Mulch the soil.",
    },
    {"name": "Moon rust on rose", "hosts": "Rose", "symptoms": "Orange pustules form under the leaves."},
    {"name": "Moon rust on bean", "hosts": "Bean", "symptoms": "Orange pustules form on the pods."},
    *(
        {"name": f"{a}{b} moth", "hosts": "Oak", "description": "It is a FICTIONAL pest."}
        for a in ("Zor", "Quil", "Vex", "Plo", "Dru")
        for b in ("bant", "mick", "lorn", "wich", "tane")
    ),
]


def opened(home, **settings):
    """It outlives a test, and so the settings that each test gets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PLANTCLINIC_LLM_URL", raising=False)
        patch.delenv("PLANTCLINIC_LLM_MODEL", raising=False)
        for name, value in {"STARTER_KNOWLEDGE": "false", "SEARCH_ENCODER": "off", **settings}.items():
            patch.setenv(f"PLANTCLINIC_{name}", value)
        return Clinic(home, today=lambda: TODAY)


def stocked(starter_home, folder):
    clinic = opened(shutil.copytree(starter_home, folder / "home"))
    (folder / "sheets.jsonl").write_text("\n".join(map(json.dumps, SHEETS)))
    clinic.knowledge.add(folder / "sheets.jsonl")
    clinic.import_register(write_export(folder / "export.zip", [use()]), region="FR")
    clinic.add_ban("mancozeb", region="FR", source="a FICTIONAL decree")
    return clinic
