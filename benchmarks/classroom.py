"""Thirty users on one loopback server. They speak the app's protocol, as thirty browsers would
leave the server no processor."""

import json
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.serving import Server, serving
from benchmarks.timing import print_table

USERS, EDITS, PAUSE = 30, 15, 1.0


class User:
    def __init__(self, server: Server, socket: ClientConnection, page: str) -> None:
        message = BackMsg()
        message.rerun_script.page_name = page
        socket.send(message.SerializeToString())
        while not (reply := ForwardMsg.FromString(socket.recv(120))).HasField("script_finished"):
            if (component := reply.delta.new_element.bidi_component).id:
                self.mounted = json.loads(component.json)
        self.port = server.port
        self.act()

    def act(self, *actions: dict[str, Any]) -> float:
        """Seconds until the answer has arrived."""
        began = time.perf_counter()
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            body = json.dumps({"id": began, "actions": actions})
            secret = {"hmmviz-secret": self.mounted["secret"]}
            connection.request("POST", self.mounted["path"], body, secret)
            self.shown = json.load(connection.getresponse())
        return time.perf_counter() - began


def joining(server: Server) -> ClientConnection:
    return connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", max_size=None, proxy=None)


def student(server: Server, number: int, edits: int = EDITS, pause: float = PAUSE) -> list[float]:
    """Edits about once every `pause` seconds, and checks that it sees its own work alone."""
    rng, waits = random.Random(number), []
    with joining(server) as socket:
        user = User(server, socket, ("", "posteriors")[number % 2])
        user.act({"do": "rename_state", "index": 0, "value": f"user{number}."})
        for k in range(edits):
            time.sleep(rng.uniform(0, 2 * pause))
            text = f"0.{k + 10}{number + 11}".rstrip("0")
            waits.append(user.act({"do": "cell", "at": "transition:0:0", "text": text}))
            panel = user.shown["panel"]
            assert f'value="{text}"' in panel and panel.count("user") == panel.count(
                f"user{number}."
            )
    return waits


def lesson(server: Server) -> list[str]:
    with ThreadPoolExecutor(USERS) as pool:
        waits = np.concatenate(list(pool.map(lambda k: student(server, k), range(USERS))))
    return [f"{1000 * wait:.0f}" for wait in np.quantile(waits, [0.5, 0.95, 1])]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as server:
        rows = [["Everyone edits", *lesson(server)]]
        with joining(server) as socket:
            fitter = User(server, socket, "fit")
            fitter.act(
                {"do": "preset", "value": "english_letters"},
                {"do": "view", "changes": {"states": 8}},
            )
            fitter.act(
                {
                    "do": "view",
                    "changes": {
                        "asked": ["fit 8 50000 ['categorical', 'diagonal', 'full', 32, 0, 0.0]"]
                    },
                }
            )
            rows.append(["One also fits 8 states to 50,000 letters", *lesson(server)])
            fitter.act({"do": "poll"})
            assert fitter.shown["stage"]["waiting"], "the fit should have lasted throughout"
    print_table(
        f"{USERS} users, an edit a second each: the server's answer",
        ["", "median, ms", "95%", "worst"],
        rows,
    )


if __name__ == "__main__":
    main()
