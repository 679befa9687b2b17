from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

from benchmarks.classroom import USERS, student
from hmmviz.ui.exchange import PATH


def test_simultaneous_users_see_only_their_own_work(server):
    with ThreadPoolExecutor(USERS) as pool:
        waits = list(pool.map(lambda k: student(server, k, edits=2, pause=0), range(USERS)))
    assert sum(map(len, waits)) == 2 * USERS


def test_actions_without_a_tabs_secret_are_refused(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", PATH, '{"id": 1, "actions": []}')
        assert connection.getresponse().status == 404
