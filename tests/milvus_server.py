"""Milvus Lite as a server on loopback. It stands in for a real Milvus, whose protocol it speaks."""

import socket
import subprocess
import sys
import time
from contextlib import closing


class MilvusServer:
    def __init__(self, folder):
        self._folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.uri = f"http://127.0.0.1:{self._port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        where = "--data-dir", self._folder, "--host", "127.0.0.1", "--port", str(self._port)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "milvus_lite", "server", *where], stdout=subprocess.DEVNULL
        )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self._port)) == 0:
                    return
            time.sleep(0.05)
        raise RuntimeError("Milvus Lite did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self):
        from pymilvus import MilvusClient

        return closing(MilvusClient(self.uri, dedicated=True))
