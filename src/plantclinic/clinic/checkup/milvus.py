"""The Milvus server, where one is set."""

from collections.abc import Iterator
from contextlib import closing

from plantclinic.clinic.checkup.findings import Finding
from plantclinic.search.milvus.server import Milvus
from plantclinic.settings import Settings
from plantclinic.store.database import Database


def server(settings: Settings) -> Iterator[Finding]:
    if not settings.milvus_uri:
        return
    with (
        closing(Database(settings.home, settings.database_url)) as database,
        closing(Milvus(settings, database)) as milvus,
    ):
        version, count = milvus.ask("get_server_version"), len(milvus.collections())
        held = f"This home has {count} collection(s) there, whose names start with {milvus.prefix}."
        yield Finding("milvus", "ok", f"{settings.milvus_uri} answers, as version {version}. {held}")
