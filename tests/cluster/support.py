import json
import os
import subprocess
import threading
import time
import unittest
import uuid
from pathlib import Path

import pymongo

PROGRAM = os.environ["REGIONDB"]
ROUTER = os.environ["REGIONDB_CLUSTER"].split("/")[2]
CLUSTER = Path(os.environ["REGIONDB_CLUSTER_DIR"])


class Failed(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


class Client:
    """A process that has the store open. If it dies, the statement fails with the code "died"."""

    def __init__(self, address):
        self.process = subprocess.Popen(
            [PROGRAM, "sql", address, "--format", "json", "--keep-going"], encoding="utf-8",
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def run(self, sql):
        watchdog = threading.Timer(180, self.process.kill)
        watchdog.start()
        try:
            os.write(self.process.stdin.fileno(), f"{sql};\n".encode())
            line = self.process.stdout.readline()
        except BrokenPipeError:
            line = ""
        finally:
            watchdog.cancel()
        if not line.endswith("\n"):
            raise Failed("died", sql)
        reply = json.loads(line)
        if "error" in reply:
            raise Failed(reply["error"]["code"], f"{reply['error']['message']}, in: {sql}")
        return reply.get("rows")

    def close(self):
        if not self.process.stdin.closed:
            self.process.communicate(timeout=120)


def program(*words, **options):
    return subprocess.run([PROGRAM, *words], capture_output=True, text=True, **options)


def wait_for(condition, what, pause=0.02):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(pause)


class ClusterTest(unittest.TestCase):
    """Has a new store, a client of it, and MongoDB's own view of it."""

    def setUp(self):
        self.name = f"test-{uuid.uuid4().hex}"
        self.address = f"mongodb://{ROUTER}/{self.name}"
        self.mongo = self.enterContext(pymongo.MongoClient(ROUTER, uuidRepresentation="standard"))
        self.db = self.client()

    def client(self, address=None):
        client = Client(address or self.address)
        self.addCleanup(client.close)
        return client

    def primaries(self):
        """A connection to each shard's, by its name."""
        found = {}
        for shard in self.mongo.admin.command("listShards")["shards"]:
            name, hosts = shard["host"].split("/")
            found[name] = self.enterContext(pymongo.MongoClient(hosts, replicaSet=name))
        return found

    def assert_verifies(self):
        outcome = program("verify", self.address)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
