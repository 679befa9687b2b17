from concurrent.futures import ThreadPoolExecutor

from benchmarks.classroom import USERS, student


def test_simultaneous_users_see_only_their_own_work(server):
    with ThreadPoolExecutor(USERS) as pool:
        waits = list(pool.map(lambda k: student(server, k, edits=2, pause=0), range(USERS)))
    assert sum(map(len, waits)) == 2 * USERS
