"""Where each part of an entity's picture goes. It is as narrow as a phone, so its words keep their size.

The entity is in the middle. Its neighbours stand in a column in each corner, under their relations' names.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plantclinic.knowledge.graph.digests import Digest, Group, Neighbour

WIDTH, BOX_WIDTH, BOX_HEIGHT, CENTRE_WIDTH, CENTRE_HEIGHT = 360, 152, 40, 220, 48
_PLACES, _RUN, _STEP, _CAPTION, _APART, _EDGE = 16, 4, 45, 24, 14, 3
_TEXT_WIDTH, _FONT, _CENTRE_FONT = BOX_WIDTH - 14, 13, 16
_UNBROKEN = re.compile(r"[^\s\u2e80-\uffff]+\s*|\S\s*")


class Box(NamedTuple):
    x: int
    y: int
    edge: str
    """The path from the centre."""
    part: str
    neighbour: Neighbour | None
    """None where it stands for `more`."""
    more: int
    lines: list[str]


class Caption(NamedTuple):
    x: int
    y: int
    part: str


class Picture(NamedTuple):
    height: int
    middle: int
    lines: list[str]
    captions: list[Caption]
    boxes: list[Box]


@dataclass
class _Run:
    group: Group
    places: list[Neighbour | None]
    more: int


def picture_of(digest: Digest) -> Picture | None:
    """None where the entity has no neighbour with a name."""
    corners: list[list[_Run]] = [[], [], [], []]
    for run in _runs([group for group in digest.groups if group.has_names and group.shown]):
        min(corners, key=_height).append(run)
    if not corners[0]:
        return None
    above, below = max(map(_height, corners[:2])), max(map(_height, corners[2:]))
    middle = above + _APART + CENTRE_HEIGHT // 2
    bottom = middle + CENTRE_HEIGHT // 2
    lines = wrapped(digest.name, (CENTRE_WIDTH - 24) / _CENTRE_FONT / 1.08, 2)
    picture = Picture(bottom + (_APART + below if below else _EDGE), middle, lines, [], [])
    for place, runs in enumerate(corners):
        _draw(picture, runs, place % 2 == 0, above - _height(runs) if place < 2 else bottom + _APART)
    return picture


def wrapped(text: str, ems: float, most: int) -> list[str]:
    """The server cannot measure the reader's font, so widths are generous guesses."""
    lines = [""]
    for word in _UNBROKEN.findall(text[:200]):
        if lines[-1] and _ems((lines[-1] + word).rstrip()) > ems and len(lines) < most:
            lines.append("")
        lines[-1] += word
    return [_clipped(line.rstrip(), ems) for line in lines]


def _clipped(line: str, ems: float) -> str:
    if _ems(line) <= ems:
        return line
    while _ems(line) > ems - 1:
        line = line[:-1]
    return f"{line.rstrip()}…"


def _ems(text: str) -> float:
    def width(letter: str) -> float:
        if letter >= "\u2e80" or letter in "mwMW…":
            return 1
        return 0.34 if letter in " fijlrtI.,()'-" else 0.72 if letter.isupper() else 0.6

    return sum(map(width, text))


def _runs(groups: Sequence[Group]) -> Iterator[_Run]:
    """The groups take places in turn. One that has more than its places gives the last to the rest."""
    turns = sorted((place, at) for at, group in enumerate(groups) for place in range(len(group.shown)))
    for at, group in enumerate(groups):
        count = sum(each == at for _, each in turns[:_PLACES])
        named = group.shown[: count if count == group.total else count - 1]
        places: list[Neighbour | None] = [*named, *[None] * (count - len(named))]
        size = _RUN if len(groups) > 1 else -(-count // 4)
        size = -(-count // -(-count // size))
        for first in range(0, count, size):
            yield _Run(group, places[first : first + size], group.total - len(named))


def _height(runs: Sequence[_Run]) -> int:
    return sum(_CAPTION + _STEP * len(run.places) for run in runs)


def _draw(picture: Picture, runs: Sequence[_Run], is_left: bool, y: int) -> None:
    x, spine = _EDGE if is_left else WIDTH - _EDGE - BOX_WIDTH, WIDTH // 2
    inner = x + BOX_WIDTH if is_left else x
    for run in runs:
        picture.captions.append(Caption(x + 4, y + _CAPTION - 6, run.group.part))
        y += _CAPTION
        for each in run.places:
            level = y + BOX_HEIGHT // 2
            edge = f"M{spine} {picture.middle}C{spine} {level} {spine} {level} {inner} {level}"
            # A pesticide's second line is its standing.
            most = 1 if each and each.node.type == "pesticide" else 2
            lines = wrapped(each.name, _TEXT_WIDTH / _FONT, most) if each else []
            picture.boxes.append(Box(x, y, edge, run.group.part, each, run.more, lines))
            y += _STEP
