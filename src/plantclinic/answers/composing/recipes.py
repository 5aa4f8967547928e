"""When and how to treat, from Chinese recipes whose products and doses are left out."""

import re
from collections.abc import Sequence

from plantclinic.answers.cues import cue
from plantclinic.answers.lines import Line
from plantclinic.answers.sheets import Sentence
from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.text import flat
from plantclinic.vocabulary.amounts import has_dose

_LEAD = re.compile(r"[^%％]{0,60}?(?:喷[洒施雾撒淋]?|(?<![作利])用|浇灌|撒施)(?=\s*\d|种子)")
_METHOD = re.compile(r"拌种|干拌|浸种|灌根|涂抹|涂干|熏蒸|毒饵|毒土|消毒")
_OR = re.compile("或|也可|还可|亦可")
_MOST = 3


def occasions(recipes: Sequence[Sentence], pesticides: Pesticides) -> list[Line]:
    """As in 发病初期喷〔药剂〕 and 播种前用〔药剂〕拌种."""
    told: dict[str, Sentence] = {}
    for recipe in recipes:
        lead = _LEAD.match(recipe.text)
        if lead is None or _OR.match(lead[0]) or has_dose(lead[0]) or pesticides.are_named_in(flat(lead[0])):
            continue
        method = _METHOD.search(recipe.text, lead.end())
        is_limit = cue("use_limits").is_in(flat(recipe.text[: lead.end() + 4]))
        if (method or cue("occasions").is_in(flat(lead[0]))) and not is_limit:
            told.setdefault(f"{lead[0]}〔药剂〕{method[0] if method else ''}", recipe)
    return [Line(text, (recipe.quote,), "item") for text, recipe in told.items()][:_MOST]
