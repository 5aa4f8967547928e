"""Runs every check."""

import os
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from typing import get_args

from plantclinic.clinic.checkup import dates, milvus, own_files, store
from plantclinic.clinic.checkup.configuration import unknown_variables, usable_settings
from plantclinic.clinic.checkup.endpoints import endpoints
from plantclinic.clinic.checkup.findings import Finding, guarded
from plantclinic.clinic.checkup.local_models import local_models
from plantclinic.progress import Progress
from plantclinic.results.checkup import Area, Check, Checkup, Status
from plantclinic.settings import Settings


def checkup(settings: Settings | None, today: date, progress: Progress) -> Checkup:
    """Without `settings`, they are read from the environment, and checked too."""
    settings, faults = (settings, []) if settings else usable_settings()
    progress("Checking", 0, 1)
    checks = [*_checks(settings, faults, today)]
    progress("Checking", 1, 1)
    return Checkup(status=max((each.status for each in checks), key=get_args(Status).index), checks=checks)


def _checks(settings: Settings, faults: list[Finding], today: date) -> Iterator[Check]:
    def run(area: Area, name: str, check: Callable[[], Iterable[Finding]]) -> list[Check]:
        return [Check(area=area, **finding._asdict()) for finding in guarded(name, check)]

    all_read = Finding("variables", "ok", "All can be read.")
    yield from run("settings", "variables", lambda: [*faults, *unknown_variables()] or [all_read])
    yield from run("store", "cache", partial(store.folder, "cache", settings.cache))
    yield from (home := run("store", "home", partial(store.folder, "home", settings.home)))
    file = settings.home / "clinic.db"
    can_look = home[0].status != "failed" or os.path.exists(file)  # noqa: PTH110 - it never raises
    url = settings.database_url
    look = partial(store.server, settings.home, url) if url else partial(store.database, file)
    yield from (database := run("store", "database", look) if can_look else [])
    if database and all(each.status == "ok" for each in database):
        yield from run("store", "milvus", partial(milvus.server, settings))
        yield from run("registers", "dates", partial(dates.registers, settings, today))
        yield from run("bans", "dates", partial(dates.ban_lists, settings, today))
    else:
        unchecked = "The dates of registers and bans were not checked: see to the store first."
        yield Check(area="registers", name="dates", status="warning", message=unchecked)
    yield from run("files", "folders", partial(own_files.written_files, settings.home))
    yield from run("models", "local", partial(local_models, settings))
    yield from run("endpoints", "models", partial(endpoints, settings))
    yield from run("programs", "optimised", partial(own_files.programs, settings))
