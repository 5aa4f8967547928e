"""For a load balancer, and for a phone that wants to know whether it is back in reach."""

from typing import Literal

from fastapi import APIRouter
from sqlalchemy import select

from plantclinic.results.base import Result
from plantclinic.store.tables import registers
from plantclinic.web.failures import Failure
from plantclinic.web.site import Here

router = APIRouter()


class Health(Result):
    status: Literal["ok"] = "ok"


@router.get("/healthz", responses={"default": {"model": Failure}})
def health(site: Here) -> Health:
    """Answers where the store does. It needs no account."""
    with site.database.reading() as connection:
        connection.execute(select(registers.c.id).limit(1))
    return Health()
