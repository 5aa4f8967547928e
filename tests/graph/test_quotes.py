"""Every stored fact's quote is at its stated place and page."""

import io
import random

from fictional_documents import lines, pdf
from fictional_sheets import Shelf
from python_calamine import CalamineWorkbook

from plantclinic.knowledge.graph.extraction import Rules
from plantclinic.knowledge.graph.facts import NAMED
from plantclinic.knowledge.graph.known import Known
from plantclinic.knowledge.graph.names import NameTagger, lent_names
from plantclinic.knowledge.graph.outline import Outline
from plantclinic.store import documents

PIECES = [
    *(
        "It attacks apples, pears and oak. ",
        "Thrips attack onions. ",
        "It occurs in Oregon. ",
        "Spots appear. ",
    ),
    *("Spray mancozeb at 777 g per litre. ", "Remove the leaves. ", "Lacewings are its predators. "),
    *("为害苹果、幻影藤、梨等。", "分佈於河南省、遼寧。", "(1)农业防治：", "（２）天敌：草蛉、虚构姬蜂。"),
    *("喷９９％吡虫啉乳油７７７７倍液，或", "学名：Fictia una。", "又称假想蛾。", "(Fictia minor) "),
    *(", and ", "not ", "e.g. ", "①", "；", "(", ")", "\n", "\n\n", "\r\n", "\u3000", "\xa0", "\u200b"),
    # Folding changes the length of these.
    *("İ ß ﬁ ㎏ ½ e\u0301 ", "😀𠀀"),
    "\n\n| Pest | Product | Rate |\n| - | - | - |\n| Thrips | spinosad | 777 ml/ha |\n\n",
]
FIELDS = ("description", "hosts", "symptoms", "发生规律", "防治", "别名", "分布", "病原")
NAMES = ("Phantom moth", "Tomato phantom rot", "虚构夜蛾", "番茄虛構病", "FICTIONAL notes")


def checked_facts(shelf: Shelf) -> int:
    """The store keeps only a fact's place, so what it gives back is held against what was extracted."""
    known = Known(shelf.vocabulary)
    rules, own, lent = Rules(known), NameTagger(known, {}), NameTagger(known, lent_names(shelf.database))
    with shelf.database.reading() as connection:
        stored = [documents.load(connection, version) for version in documents.described(connection)]
    extracted = set()
    for full in stored:
        tagger = own if full.document.format == "fact sheet" else lent
        for fact in rules.extract(Outline(full, known, tagger.tags)):
            assert full.text[fact.start : fact.end] == fact.quote
            if fact.object_type not in NAMED or fact.relation == "has_enemy":
                assert fact.object in " ".join(fact.quote.split())
            extracted.add((full.document.id, fact.relation, fact.start, fact.end, fact.quote))
    by_id = {full.document.id: full for full in stored}
    cited = [(edge.relation, each) for edge in shelf.graph.whole().edges for each in edge.evidence]
    assert {
        (each.document, relation, each.start, each.end, each.quote) for relation, each in cited
    } == extracted
    assert all(each.page == by_id[each.document].page_at(each.start) for _, each in cited)
    return len(cited)


def test_in_generated_documents(shelf):
    draw = random.Random(4)

    def prose(pieces=PIECES):
        return "Made up. " + "".join(draw.choices(pieces, k=draw.randint(1, 12)))

    for number in range(20):
        sections = "".join(f"\n\n## {draw.choice(FIELDS + NAMES)}\n{prose()}" for _ in range(4))
        shelf.store(f"{number}.md", f"# {draw.choice(NAMES)}{sections}")
    shelf.sheets(
        *({"name": draw.choice(NAMES), **{key: prose() for key in draw.sample(FIELDS, 4)}} for _ in range(80))
    )
    assert checked_facts(shelf) > 300


def test_on_the_pages_of_a_generated_pdf(shelf):
    plants = random.Random(4).sample(["onions", "roses", "pears", "wheat", "elm", "oak"], 6)
    shelf.guide(
        pdf(*(lines(50, 300, f"Thrips attack {plant} in this tale.") for plant in plants)), file="guide.pdf"
    )
    assert checked_facts(shelf) == len(plants)
    for edge in shelf.graph.whole().edges:
        assert plants[edge.evidence[0].page - 1] in edge.evidence[0].quote


def test_in_real_documents(shelf, shared_data):
    english = (shared_data / "factsheets" / "uc-ipm.jsonl").read_bytes().splitlines()
    shelf.store("english.jsonl", b"\n".join(random.Random(4).sample(english, 25)))
    shelf.store("page.html", (shared_data / "documents" / "ucipm_tomato_early_blight.html").read_bytes())
    workbook = CalamineWorkbook.from_filelike(
        io.BytesIO((shared_data / "factsheets/cropdp/data4.xls").read_bytes())
    )
    header, *rows = workbook.get_sheet_by_index(0, load_merged_cells=True).to_python()
    shelf.sheets(*(dict(zip(header, row, strict=True)) for row in random.Random(4).sample(rows, 80)))
    assert checked_facts(shelf) > 2000


def test_text_without_punctuation_is_read_in_bounded_pieces(shelf):
    shelf.sheets({"name": "虚构夜蛾", "症状": "叶片出现银色圆斑" * 800})
    quotes = [each.quote for edge in shelf.graph.whole().edges for each in edge.evidence]
    assert 0 < max(map(len, quotes)) <= 600
