import asyncio
from contextlib import suppress

from plantclinic.web import lane


def read(number):
    return {"type": "http", "method": "GET", "path": f"/{number}"}


def test_reads_go_two_abreast_in_order_and_a_failure_frees_its_place(monkeypatch):
    monkeypatch.setattr(lane, "_HELD_SECONDS", 3600)
    inside, seen = set(), []

    async def app(scope, *_):
        inside.add(scope["path"])
        seen.append((scope["path"], len(inside)))
        await asyncio.sleep(0)
        inside.remove(scope["path"])
        raise ValueError

    async def crowd():
        entrance = lane.Lane(app)
        reads = (entrance(read(number), None, None) for number in range(8))
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*reads, return_exceptions=True), 60)

    asyncio.run(crowd())
    assert [path for path, _ in seen] == [f"/{number}" for number in range(8)]
    assert max(count for _, count in seen) == 2


def test_slow_reads_hold_up_no_other():
    async def crowd():
        everyone = asyncio.Barrier(5)
        entrance = lane.Lane(lambda *_: everyone.wait())
        return await asyncio.wait_for(asyncio.gather(*(entrance(read(n), None, None) for n in range(5))), 60)

    assert sorted(asyncio.run(crowd())) == [0, 1, 2, 3, 4]
