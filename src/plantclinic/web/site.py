"""What every route shares."""

from dataclasses import dataclass, field
from threading import Event
from typing import Annotated

from fastapi import Depends, Request

from plantclinic.clinic.facade import Clinic
from plantclinic.clinic.parts import Parts
from plantclinic.store.database import Database


@dataclass(frozen=True)
class Site:
    clinic: Clinic
    accounts: bool
    """Without accounts, whoever sits at this machine is its admin."""
    job_waits: Event = field(default_factory=Event)

    @property
    def parts(self) -> Parts:
        return self.clinic._parts

    @property
    def database(self) -> Database:
        return self.parts.database


async def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(site_of)]
