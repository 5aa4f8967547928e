"""What no model writes, whatever it is asked: pesticides and addresses, and the words that give a use."""

import re
from functools import cache

from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.wordlists import Words, entries_of
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary import ActiveFinder, Vocabulary, fold
from plantclinic.vocabulary.dosage import FORMULATION

_LINK = re.compile(
    r"://|\bwww\b|\w@\w|(?<![a-z])(?:https?|mailto|javascript|tel):"
    r"|[a-z\d](?:[.。]| dot | ?[(\[](?:\.|dot)[)\]] ?|点)"
    r"(?:com|org|net|edu|gov|info|biz|io|cn|fr|uk|ru|xyz|app|shop|top|example|test|invalid)(?![a-z])"
    r"|[a-z\d]{2}\.[a-z]{2,}/"
    r"|(?<![\d.])(?:\d{7}|\d{3}\)?[ .]\d{3,4}[ .]\d{4}|0\d{2,3} \d{7}|(?:\d\d[ .]){4}\d\d)"
    r"|\b(?:\d{1,3}\.){3}\d|\b(?:call|dial|phone|appelez) \+?\d"
    r"|(?:电话|拨打|微信|qq)\D{0,3}\d|网址|网站|\bweb ?site"
)
_BRAND = re.compile(
    r"[®™]|\b(?i:spray(?:ing|ed)?|apply(?:ing)?|buy|purchase|(?:spray|treat|drench|dust)\w* (?:\w+ )?with"
    r"|pulvéris\w+|appliqu\w+|achet\w+|trait\w+ avec) (?:d[eu] |l[ea] )?[A-Z]"
    rf"|\d ?%? ?(?:{FORMULATION.upper()})\b|[\u3400-\u9fff]牌"
)


def has_address(text: str) -> bool:
    return bool(_LINK.search(fold(text)))


def names_a_pesticide(text: str, pesticides: Pesticides) -> bool:
    return bool(pesticides.all_named_in(text) or _BRAND.search(text) or _finder().mentions(text))


@cache
def reserved_words(*names: str) -> Words:
    """Several lists of data/text/reserved.toml make one."""
    lists = shipped_toml("text/reserved.toml")
    return Words([fold(entry) for name in names for entry in entries_of(lists[name])])


@cache
def _finder() -> ActiveFinder:
    """For misspellings, which `Pesticides` passes over."""
    return ActiveFinder(Vocabulary())
