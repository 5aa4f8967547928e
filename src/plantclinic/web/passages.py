"""The address of a passage in its document."""

import zlib
from urllib.parse import urlencode


def seal_of(quote: str) -> int:
    """A document keeps its id when it is replaced. This tells whether the offsets still mean the quote."""
    return zlib.crc32(quote.encode(errors="replace"))


def passage_address(document: int, start: int, quote: str) -> str:
    query = urlencode({"start": start, "end": start + len(quote), "seal": seal_of(quote)})
    return f"/documents/{document}?{query}#passage"
