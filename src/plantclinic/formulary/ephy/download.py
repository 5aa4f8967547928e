"""Fetches the current export from its data.gouv.fr dataset page."""

import re
import time
from pathlib import Path

import httpx
from pydantic import BaseModel, ValidationError

from plantclinic.errors import DownloadError
from plantclinic.progress import Progress

MAX_DOWNLOAD_BYTES = 100_000_000
_MAX_SECONDS = 1800
_EXPORT = re.compile(r"decisionamm-intrant-format-csv-(?P<day>\d{8})[\w-]*\.zip", re.IGNORECASE)


class _Resource(BaseModel):
    title: str = ""
    url: str


class _Dataset(BaseModel):
    resources: list[_Resource]


def download_export(dataset_url: str, folder: Path, progress: Progress) -> Path:
    try:
        with httpx.Client(follow_redirects=True, timeout=60) as client:
            listing = _fetch(client, dataset_url, folder / "dataset.json", progress)
            name, url = _newest(_Dataset.model_validate_json(listing.read_bytes()), dataset_url)
            return _fetch(client, url, folder / name, progress)
    except httpx.HTTPStatusError as error:
        raise DownloadError(f"{error.request.url} answered {error.response.status_code}.") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadError(
            f"Cannot download the export from {dataset_url}: {str(error).rstrip('.')}. "
            "Download E-Phy's zip yourself, and give it to `plantclinic register import`."
        ) from error
    except ValidationError as error:
        raise DownloadError(f"{dataset_url} did not answer with a dataset's list of files.") from error


def _newest(dataset: _Dataset, dataset_url: str) -> tuple[str, str]:
    exports = [
        (match["day"], match[0], resource.url)
        for resource in dataset.resources
        if (match := _EXPORT.search(f"{resource.url} {resource.title}"))
    ]
    if not exports:
        raise DownloadError(f"{dataset_url} lists no CSV export. Download it, and use register import.")
    _, name, url = max(exports)
    return name, url


def _fetch(client: httpx.Client, url: str, target: Path, progress: Progress) -> Path:
    deadline = time.monotonic() + _MAX_SECONDS
    with client.stream("GET", url) as response, target.open("wb") as file:
        response.raise_for_status()
        total = int(response.headers.get("content-length", 0))
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(total, file.tell()) > MAX_DOWNLOAD_BYTES:
                raise DownloadError(f"{url} is larger than {MAX_DOWNLOAD_BYTES // 10**6} MB.")
            if time.monotonic() > deadline:
                raise DownloadError(f"{url} took more than {_MAX_SECONDS // 60} minutes.")
            progress(f"Downloading {target.name}", response.num_bytes_downloaded, total)
    return target
