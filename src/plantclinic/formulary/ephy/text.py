"""A condition made ready for matching. It keeps its length, so a match also points into the original."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from plantclinic.formulary.records import ANY_CROP, UNLISTED

_SIGNS = str.maketrans('«»“”’‘"–—\u00ad²', "'''''''-- 2")
# Many conditions run on with no full stop, so some capitalised words start a sentence wherever they stand.
_STARTERS = (
    "Uniquement|[EÉ]galement|Efficacité|Intervalle|Emploi|Autorisé|Non autorisé|Application|Après|Dose|DAR"
    "|Les conditions|Ne pas|Pour protéger|Pour les|Sous serre|Thrips [Ss]|S[Pp][ea] ?\\d"
)
_BREAK = re.compile(
    # Each starts like this. Saying so first makes the search several times as fast.
    r"(?=[-.;•o]| [A-ZÀ-Ý])(?:"
    r"(?<!\b[A-Z])(?<!TRAIT)(?<!\bPart)(?<!\bAer)(?<!\bSem)"
    r"[.;](?= ?$| ?[-/•\[]| ?[A-ZÀ-Ý]| \d| o | contre | ne pas)"
    r"|(?<=[.:;] )[-•o](?= )|(?<=\.)-|^-|•|(?<= )-(?= [A-ZÀ-Ý](?!ubergine|bricotier|PAM|\w+\*))"
    rf"|(?<=[^:'/-]) (?=(?:{_STARTERS})))"
)


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFD", chr(code).translate(_SIGNS).lower())[0]
        return self[code]


_PLAIN = _Plain()


def plain(text: str) -> str:
    return text.translate(_PLAIN)


@dataclass(frozen=True)
class Text:
    original: str
    plain: str
    mentions: Mapping[int, tuple[str, ...]]
    """The crops behind each run of § signs, by where it starts."""

    def crops_in(self, start: int, end: int) -> tuple[str, ...]:
        named = (crop for place, crops in self.mentions.items() if start <= place < end for crop in crops)
        return tuple(dict.fromkeys(named))

    def part(self, start: int, end: int) -> "Text":
        mentions = {place - start: crops for place, crops in self.mentions.items() if start <= place < end}
        return Text(self.original[start:end], self.plain[start:end], mentions)

    def sentences(self) -> Iterator[tuple[int, int]]:
        return (match.span() for match in re.finditer(r"[^\s][^\n]*", self.plain))


class CropNames:
    """Finds crops in French, with the kind of crop where one is given."""

    def __init__(self, names: Mapping[str, tuple[str, ...]], kinds: Mapping[str, str]) -> None:
        self._kinds = {kind: re.compile(written) for kind, written in kinds.items()}
        # "Blé tendre" is a name for wheat, but in a condition it is wheat of one kind.
        with_kind = re.compile(f" (?:{'|'.join(kinds.values())})$")
        self._crops = {
            _key(plain(name)): crops for name, crops in names.items() if not with_kind.search(plain(name))
        }
        spellings = _any_of(self._crops)
        kind = "|".join(kinds.values())
        self._pattern = re.compile(
            rf"\b(?:(?P<others>autres )?(?P<name>{spellings})\b"
            rf"(?: ?'? \(?(?P<kind>{kind})\b(?P<both> et de (?:printemps|cuve|table))?)?"
            rf"|cultures? (?P<any>{kind})\b)"
        )

    def prepare(self, written: str) -> Text:
        original = " ".join(written.replace("\u00ad", "").split())
        characters = list(plain(original))
        for match in _BREAK.finditer(original.translate(_SIGNS)):
            characters[match.start()] = "\n"
        mentions = {}
        for match in self._pattern.finditer("".join(characters)):
            mentions[match.start()] = self._named(match)
            characters[match.start() : match.end()] = "§" * len(match[0])
        return Text(original, "".join(characters), mentions)

    def _named(self, match: re.Match[str]) -> tuple[str, ...]:
        crops = self._crops[_key(match["name"])] if match["name"] else (ANY_CROP,)
        written = None if match["both"] else match["kind"] or match["any"]
        kind = next(
            (kind for kind, words in self._kinds.items() if written and words.fullmatch(written)), None
        )
        kind = kind or (UNLISTED if match["others"] else None)
        return tuple(f"{crop}/{kind}" if kind else crop for crop in crops)


def _any_of(keys: Iterable[str]) -> str:
    """The longest first. They are grouped by their first letter, so that few are tried at each word."""
    endings = defaultdict(list)
    for key in sorted(keys, key=len)[::-1]:
        first, *others = key.split()
        endings[first[0]].append("s?[ -]+".join(map(re.escape, [first[1:], *others])) + "s?")
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())


def _key(name: str) -> str:
    return " ".join(word.rstrip("s") for word in re.split(r"[ -]+", name))
