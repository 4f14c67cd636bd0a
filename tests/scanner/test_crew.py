import threading

from shelflist_scanner.crew import MAX_WORKERS, Crew


async def test_a_slow_volume_gets_eight_workers_at_once():
    together = threading.Barrier(MAX_WORKERS, timeout=20)
    paths = [str(number) for number in range(4 * MAX_WORKERS)]

    with Crew(patience_s=30) as crew:
        assert crew.workers == 1
        answers = await crew.map(lambda path: together.wait() >= 0, paths)

    assert answers == dict.fromkeys(paths, True)
    assert crew.workers == MAX_WORKERS
