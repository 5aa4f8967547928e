"""From a figure on an option's card to its passage, for an entry that was taken from documents."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from plantclinic.errors import NotFoundError
from plantclinic.formulary.quoting import quotes_of
from plantclinic.formulary.shelf import Shelf
from plantclinic.web.access.people import Grower
from plantclinic.web.passages import seal_of
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router = APIRouter()


@router.get("/passages/{entry}/{seal}")
def quoted_passage(
    site: Here,
    _: Grower,
    screen: Shown,
    entry: Annotated[str, Path(max_length=64)],
    seal: Annotated[int, Path(ge=0, lt=2**32)],
) -> Response:
    with site.database.reading() as connection:
        entries = Shelf(connection, site.parts.dialect).by_key([entry])
        quotes = [quote for each in entries[:1] for quote in quotes_of(each, connection) if quote.span]
    # A list of precautions joins several quotes: for it, the entry's first stands in.
    quotes.sort(key=lambda quote: seal_of(quote.cell.source.quote) != seal)
    if not (quotes and (span := quotes[0].span)):
        raise NotFoundError("The document of this passage has been changed or removed.")
    return screen.redirect(f"/documents/{quotes[0].document_id}?start={span[0]}&end={span[1]}#passage")
