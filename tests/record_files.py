"""A store of case records, filled from small fictional tables."""

import json

from fictional import TODAY

from plantclinic.cases.importing import import_records
from plantclinic.store import records
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary

VOCABULARY = Vocabulary.load()
VISITS = """\
date,farmer name,phone,village,crop,symptoms,diagnosis,prescription,advice,share affected
2019-03-05,Asha Testwala,9000000001,Alpha,Tomato,Asha sees curled leaves,Leaf Curl,Imidacloprid,,30%
2019-03-25,Cy Example,9000000002,Beta,Cucumber,white powder,,,spray sulphur or call 9000000009,2.50
"""
CHINESE = """\
开具时间,农户名称,农户联系方式,所属区县,作物,主要症状,诊断结果(病/虫/杂草的名称),开具农药名称,拿药状态
2019年4月2日,张虚构,13800000001,甲区,番茄,张虚构家叶片发黄，卷曲,病毒病,吡虫啉,已拿药
"""


class Records:
    def __init__(self, folder):
        self.folder = folder
        self.database = Database(folder)

    def file(self, content, name="visits.csv"):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.folder / name

    def add(self, source, **options):
        path = self.file(source) if isinstance(source, str | bytes) else source
        return import_records(self.database, VOCABULARY, path, today=TODAY, **options)

    def stored(self):
        with self.database.reading() as connection:
            return [record for _, record, _ in records.with_cells(connection)]


def store_rows(clinic, rows):
    """Imports them, and spares the test the index of similar cases."""
    file = clinic._parts.database.home / "rows.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    return import_records(clinic._parts.database, VOCABULARY, file, today=TODAY)
