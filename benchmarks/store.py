"""What records cost each engine, and what a backup, a restore and the move cost.

    python benchmarks/store.py RECORDS.csv

It starts a PostgreSQL of its own, as the tests do. No index is built. Each step runs in a fresh process.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from plantclinic.cases.importing import import_records
from plantclinic.store import records
from plantclinic.store.backups.restoring import restore
from plantclinic.store.backups.writing import back_up
from plantclinic.store.database import Database
from plantclinic.store.moving import move
from plantclinic.vocabulary import Vocabulary

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from postgres_server import PostgresServer, execute


def import_file(home, url, file):
    with closing(Database(home, url)) as database:
        import_records(database, Vocabulary.load(), file, today=date(2026, 1, 1))


def server_seconds(server):
    """Linux adds the CPU time of a connection that has ended to the server's first process."""
    time.sleep(1)
    process = (server.folder / "data/postmaster.pid").read_text().split()[0]
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    stats = (
        Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in (process, *children)
    )
    return sum(int(ticks) for stat in stats for ticks in stat[11:15]) / 100


def _timed(function, arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(server, name, function, *arguments):
    before = server_seconds(server)
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        seconds, peak = process.submit(_timed, function, arguments).result()
    print(
        f"{name}: {seconds:.1f} s + {server_seconds(server) - before:.1f} s in PostgreSQL, {peak:.0f} MB",
        flush=True,
    )


def main(server, folder, file):
    lite, served, backup = folder / "sqlite", folder / "postgres", folder / "backup.zip"
    url, other, third = (SecretStr(server.new_url()) for _ in range(3))
    measure(server, "import, SQLite", import_file, lite, None, file)
    measure(server, "import, PostgreSQL", import_file, served, url, file)
    measure(server, "backup, SQLite", back_up, lite, None, backup)
    measure(server, "backup, PostgreSQL", back_up, served, url, folder / "other.zip")
    measure(server, "restore, SQLite", restore, backup, folder / "a", None)
    measure(server, "restore, PostgreSQL", restore, backup, folder / "b", other)
    with closing(Database(lite)) as database, database.reading() as connection:
        count = records.count_visible(connection)
    measure(server, "move", move, lite, third)
    tables = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    sizes = {
        "SQLite": (lite / "clinic.db").stat().st_size,
        "PostgreSQL": execute(url.get_secret_value(), tables)[0][0],
        "backup": backup.stat().st_size,
    }
    print(f"{count} records. Bytes each:", {name: round(size / count) for name, size in sizes.items()})


if __name__ == "__main__":
    with PostgresServer() as postgres, TemporaryDirectory() as scratch:
        main(postgres, Path(scratch), Path(sys.argv[1]))
