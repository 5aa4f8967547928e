"""What to say of a name that the graph lacks."""

from collections.abc import Sequence

from sqlalchemy import Connection

from plantclinic.errors import NotFoundError
from plantclinic.knowledge.graph.text import spelling
from plantclinic.store import facts as store
from plantclinic.vocabulary.spelling import has_chinese

_MOST = 5
_SIMILAR_PERCENT = 72
_SIMILAR_PERCENT_IN_CHINESE = 60


class NoEntityError(NotFoundError):
    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        self.suggestions = tuple(suggestions)
        hint = " or ".join(f'"{name}"' for name in suggestions)
        super().__init__(f"{message} Did you mean {hint}?" if hint else message)


def not_found(connection: Connection, name: str) -> NoEntityError:
    from rapidfuzz import fuzz, process

    rows = store.names_where(connection, "role", ("title", "mention", "alias", "translation", "scientific"))
    if not rows:
        return NoEntityError("The graph is empty. Add documents with `plantclinic knowledge add`.")
    names, asked = {row.spelling: row.name for row in sorted(rows, key=lambda row: row.name)}, spelling(name)
    cutoff = _SIMILAR_PERCENT_IN_CHINESE if has_chinese(name) else _SIMILAR_PERCENT
    close = [each for each, *_ in process.extract(asked, list(names), scorer=fuzz.ratio, score_cutoff=cutoff)]
    holding = sorted((each for each in names if asked and asked in each), key=len)
    near = [names[each] for each in list(dict.fromkeys(close + holding))[:_MOST]]
    return NoEntityError(f'The graph has nothing named "{name}".', near)
