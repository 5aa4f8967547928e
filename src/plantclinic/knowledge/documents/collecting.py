"""Adds a web page that the user names, and on request the pages of its site that it leads to."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import httpx

from plantclinic.errors import DownloadError, InputError
from plantclinic.knowledge.documents.adding import Adder, failure
from plantclinic.knowledge.documents.drafts import Options
from plantclinic.knowledge.documents.fetching import Fetched, Fetcher, NotWantedError, SlowDownError
from plantclinic.progress import silent
from plantclinic.readers.documents.formats import SUFFIXES
from plantclinic.readers.documents.html import parse
from plantclinic.readers.files import decode
from plantclinic.results.documents import DocumentImport, FileOutcome, import_of

MAX_PAGES = 10_000
_NO_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|css|js|mp[34]|zip|exe|pptx?|doc|xml|rss)$", re.IGNORECASE
)


def collect(adder: Adder, address: str, pages: int, delay: float, options: Options) -> DocumentImport:
    if not 1 <= pages <= MAX_PAGES:
        raise InputError(f"crawl: give a number of pages from 1 to {MAX_PAGES:,}.")
    if options.url or (pages > 1 and options.title):
        raise InputError("A collected page keeps its own URL, and in a crawl its own title.")
    with httpx.Client(timeout=30, max_redirects=5) as client:
        crawl = _Crawl(replace(adder, progress=silent), Fetcher(client, delay), options, _start(address))
        for done in range(pages):
            adder.progress(f"Collecting from {crawl.site.host}", done, pages)
            crawl.step()
            if not crawl.waiting:
                break
        adder.progress(f"Collecting from {crawl.site.host}", pages, pages)
    return import_of(crawl.outcomes, crawl.ignored)


class _Crawl:
    """Breadth first. The site is where the first page ends up, after its redirects."""

    def __init__(self, adder: Adder, fetcher: Fetcher, options: Options, start: httpx.URL) -> None:
        self._adder, self._fetcher, self._options = adder, fetcher, options
        self.site, self.waiting = start, deque([start])
        self._seen, self._fetched = {start}, set[httpx.URL]()
        self.outcomes: list[FileOutcome] = []
        self.ignored: list[str] = []

    def step(self) -> None:
        url, is_first = self.waiting.popleft(), not self.outcomes
        try:
            page = self._fetcher.fetch(url, lambda next_: is_first or self._is_new_here(next_))
        except DownloadError as error:
            if isinstance(error, NotWantedError) and not is_first:
                self.ignored.append(str(url))
            else:
                self.outcomes.append(failure(str(url), error))
            if isinstance(error, SlowDownError):
                self.waiting.clear()
            return
        self.site = page.url if is_first else self.site
        self._fetched.add(page.url)
        self._seen.add(page.url)
        self.outcomes.append(self._add(page))
        links = [link for link in dict.fromkeys(_links(page)) if link not in self._seen]
        self._seen.update(links)
        if page.url != url and page.url in self.waiting:
            self.waiting.remove(page.url)
        self.waiting.extend(filter(self._is_new_here, links))

    def _is_new_here(self, url: httpx.URL) -> bool:
        return (url.host, url.port) == (self.site.host, self.site.port) and url not in self._fetched

    def _add(self, page: Fetched) -> FileOutcome:
        named = PurePosixPath(page.url.path)
        suffix = page.suffix or (named.suffix if named.suffix.lower() in SUFFIXES else "")
        with TemporaryDirectory() as folder:
            file = Path(folder, re.sub(r"[^\w -]", "_", named.stem or page.url.host)[:60] + suffix)
            file.write_bytes(page.content)
            return self._adder.add(file, str(page.url), self._options)


def _start(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(address.strip())
        if url.userinfo:
            raise InputError("The address holds a password, which would be stored. Save the page instead.")
        if url.scheme in ("http", "https") and url.host:
            return _plain(url)
    raise InputError(f'"{address}" is not a web address. It must start with http:// or https://.')


def _plain(url: httpx.URL) -> httpx.URL:
    return url.copy_with(fragment=None, userinfo=b"", raw_path=url.raw_path)


def _links(page: Fetched) -> Iterator[httpx.URL]:
    with suppress(InputError):
        if page.suffix != ".html":
            return
        root = parse(decode("It", page.content)[0])
        if any(
            re.search("nofollow|none", rule.lower()) for rule in root.xpath("//meta[@name='robots']/@content")
        ):
            return
        base = next(iter(root.xpath("//base/@href")), "")
        for target in root.xpath("//a[not(contains(@rel, 'nofollow'))]/@href"):
            with suppress(httpx.InvalidURL, ValueError):
                url = page.url.join(base).join(target.strip())
                if url.scheme in ("http", "https") and not _NO_PAGE.search(url.path):
                    yield _plain(url)
