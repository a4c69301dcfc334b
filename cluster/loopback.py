"""Starts and stops a sharded MongoDB cluster on loopback. Run it as scripts/cluster."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pymongo  # type: ignore

HOST = "127.0.0.1"
SHARDS = ("shard0", "shard1")
PATIENCE_SECONDS = 120


class Failure(Exception):
    pass


class Node:
    """One process, whose files are in a folder of its own."""

    def __init__(self, directory: Path, group: str, number: int, port: int) -> None:
        self.folder = directory / f"{group}-{number}"
        self.group = group
        self.port = port
        self.address = f"{HOST}:{port}"

    def pid(self) -> int | None:
        """None unless it runs: the number in the file may be another process's by now."""
        with contextlib.suppress(OSError, ValueError):
            pid = int((self.folder / "pid").read_text())
            if os.fsencode(self.folder / "log") in Path(f"/proc/{pid}/cmdline").read_bytes():
                return pid
        return None

    def start(self, program: str, *options: str) -> None:
        if self.pid() is not None:
            return
        self.folder.mkdir(exist_ok=True)
        with open(self.folder / "output", "ab") as output:
            process = subprocess.Popen(
                [program, f"--logpath={self.folder / 'log'}", "--logappend", "--quiet",
                 f"--bind_ip={HOST}", f"--port={self.port}", "--nounixsocket",
                 "--setParameter=diagnosticDataCollectionEnabled=false", *options],
                stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
        (self.folder / "pid").write_text(str(process.pid))
        wait_for(lambda: self.pid() is not None or process.poll() is not None, program)

    def run(self, command: dict[str, Any]) -> Any:
        """Waits until the node listens and takes the command."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                with pymongo.MongoClient(self.address, directConnection=True,
                                         serverSelectionTimeoutMS=200) as client:
                    return client.admin.command(command)
            except pymongo.errors.PyMongoError as error:
                if self.pid() is None or time.monotonic() > deadline:
                    raise Failure(f"{self.folder.name} failed: {error}; see {self.folder}/log")
                time.sleep(0.1)


def wait_for(is_done: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise Failure(f"gave up waiting for {what}")
        time.sleep(0.05)


def choose_ports(replicas: int) -> dict[str, list[int]]:
    counts = {"router": 1, "config": 1} | {shard: replicas for shard in SHARDS}
    with contextlib.ExitStack() as held:
        ports = {group: [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1]
                         for _ in range(count)] for group, count in counts.items()}
    return ports


def nodes_in(directory: Path) -> dict[str, list[Node]]:
    ports = json.loads((directory / "ports.json").read_text())
    return {group: [Node(directory, group, *each) for each in enumerate(ports[group])]
            for group in ports}


def set_address(members: list[Node]) -> str:
    return f"{members[0].group}/{','.join(node.address for node in members)}"


def start(directory: Path, replicas: int, transaction_seconds: int) -> str:
    """Starts those nodes that are not running, so it also revives one that was killed."""
    directory.mkdir(parents=True, exist_ok=True)
    if not (directory / "ports.json").exists():
        if any(directory.iterdir()):
            raise Failure(f"{directory} is neither empty nor a cluster's")
        (directory / "ports.json").write_text(json.dumps(choose_ports(replicas)))
    sets = nodes_in(directory)
    [router] = sets.pop("router")
    for group, members in sets.items():
        for node in members:
            node.start("mongod", f"--dbpath={node.folder}", f"--replSet={group}",
                       "--configsvr" if group == "config" else "--shardsvr",
                       "--wiredTigerCacheSizeGB=0.5", "--oplogSize=256",
                       # A read of an idle shard may wait for its next sync.
                       "--journalCommitInterval=3",
                       f"--setParameter=transactionLifetimeLimitSeconds={transaction_seconds}",
                       "--setParameter=shutdownTimeoutMillisForSignaledShutdown=0")
    for group, members in sets.items():
        if "setName" not in members[0].run({"hello": 1}):
            members[0].run({"replSetInitiate": {
                "_id": group, "configsvr": group == "config",
                "members": [{"_id": i, "host": node.address} for i, node in enumerate(members)],
                "settings": {"electionTimeoutMillis": 3000, "heartbeatIntervalMillis": 500}}})
    for group, members in sets.items():
        wait_for(lambda: any(node.run({"hello": 1})["isWritablePrimary"] for node in members),
                 f"a primary in {group}")
    router.start("mongos", f"--configdb={set_address(sets['config'])}",
                 "--setParameter=mongosShutdownTimeoutMillisForSignaledShutdown=0")
    for shard in SHARDS:
        router.run({"addShard": set_address(sets[shard]), "name": shard})
    return f"mongodb://{router.address}/regiondb"


def stop(directory: Path) -> None:
    if not (directory / "ports.json").exists():
        raise Failure(f"{directory} holds no cluster")
    nodes = [node for members in nodes_in(directory).values() for node in members]
    # Shards that lose their config server take long to stop.
    for is_config in (False, True):
        ending = [node for node in nodes if (node.group == "config") == is_config]
        for node in ending:
            if pid := node.pid():
                os.kill(pid, signal.SIGTERM)
        wait_for(lambda: not any(node.pid() for node in ending), "the nodes to stop")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/cluster")
    parser.add_argument("action", choices=("start", "stop"))
    parser.add_argument("directory", metavar="DIR", type=Path)
    parser.add_argument("--replicas", type=int, default=1, choices=(1, 3, 5),
                        help="nodes in each shard of a new cluster")
    parser.add_argument("--transaction-seconds", type=int, default=15, metavar="N",
                        help="how long a commit may take, and so how long a dead client's lasts")
    arguments = parser.parse_args()
    directory = arguments.directory.resolve()
    try:
        if arguments.action == "stop":
            stop(directory)
        else:
            print(start(directory, arguments.replicas, arguments.transaction_seconds))
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
