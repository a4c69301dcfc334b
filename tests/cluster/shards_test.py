"""Which shards are asked, what a lost answer means, and what the program says of an address."""

import contextlib
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from support import ROUTER, ClusterTest, Failed, program


class Placement(ClusterTest):
    def setUp(self):
        super().setUp()
        self.db.run("CREATE TABLE t (id BIGINT PRIMARY KEY, a BIGINT, b VARCHAR) VERSIONS=2")
        self.db.run("CREATE LOCAL INDEX by_a ON t (a)")
        self.db.run("CREATE SEARCH INDEX by_b ON t (b)")
        self.db.run("INSERT INTO t VALUES " + ",".join(f"({i}, {i % 5}, 'w')" for i in range(200)))
        self.db.run("ALTER TABLE t SPLIT AT (100)")

    def commits_of(self, sql):
        def counts():
            kinds = self.mongo.admin.command("serverStatus")["transactions"]["commitTypes"]
            return {kind: count["initiated"] for kind, count in kinds.items()}

        before = counts()
        self.db.run(sql)
        return {kind: n - before[kind] for kind, n in counts().items() if n != before[kind]}

    def shards_asked_by(self, sql, expected):
        """For rows and entries. Each snapshot also reads the catalog's version."""
        databases = {name: shard[self.name] for name, shard in self.primaries().items()}
        for database in databases.values():
            database.drop_collection("system.profile")
            database.command("profile", 2)
        self.assertEqual(self.db.run(sql), expected)
        for database in databases.values():
            database.command("profile", 0)
        asking = {"ns": f"{self.name}.regiondb_regions", "op": "query"}
        return {name for name, db in databases.items() if db.system.profile.find_one(asking)}

    def test_a_write_with_only_local_indexes_commits_on_one_shard(self):
        for emptying in ("", "TRUNCATE TABLE t"):
            if emptying:
                self.db.run(emptying)
            for key in (7, 107):
                for sql in (f"UPSERT INTO t VALUES ({key}, 9, 'new words')",
                            f"UPDATE t SET a = 8 WHERE id = {key}",
                            f"DELETE FROM t WHERE id = {key}"):
                    self.assertEqual(self.commits_of(sql), {"singleShard": 1}, sql)
        both = "UPSERT INTO t VALUES (1, 1, ''), (101, 1, '')"
        self.assertEqual(self.commits_of(both), {"twoPhaseCommit": 1})

    def test_a_query_bounded_to_a_region_asks_one_shard(self):
        count = "SELECT /*+ INDEX(t by_a) */ COUNT(b) FROM t WHERE a = 3"
        low = self.shards_asked_by(count + " AND id < 100", [[20]])
        high = self.shards_asked_by(count + " AND id >= 100", [[20]])
        self.assertEqual((len(low), len(high)), (1, 1))
        self.assertEqual(self.shards_asked_by(count, [[40]]), {"shard0", "shard1"})
        self.assertEqual(low | high, {"shard0", "shard1"})


class Relay:
    """Passes requests to the router, but hangs up on the answers to `commits_to_lose` commits."""

    def __init__(self):
        self.commits_to_lose = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                threading.Thread(target=self.serve, args=[client], daemon=True).start()

    def serve(self, client):
        def message_from(peer):
            head = peer.recv(4, socket.MSG_WAITALL)
            return head + peer.recv(struct.unpack("<i", head)[0] - 4, socket.MSG_WAITALL)

        with client, socket.create_connection(tuple(ROUTER.split(":"))) as router:
            with contextlib.suppress(OSError, struct.error):
                while True:
                    request = message_from(client)
                    router.sendall(request)
                    answer = message_from(router)
                    if b"commitTransaction" in request and self.commits_to_lose > 0:
                        self.commits_to_lose -= 1
                        return
                    client.sendall(answer)


class LostAnswers(ClusterTest):
    def test_a_commit_is_applied_once_and_says_when_it_cannot_tell(self):
        self.db.run("CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT) SPLIT ON (2)")
        self.db.run("INSERT INTO t VALUES (1, 0), (2, 0)")
        relay = Relay()
        self.addCleanup(relay.listener.close)
        db = self.client(f"mongodb://127.0.0.1:{relay.port}/{self.name}"
                         "?serverSelectionTimeoutMS=3000")
        total = 0
        for condition, rows in (("id = 1", 1), ("id > 0", 2)):
            add = f"UPDATE t SET n = n + 1 WHERE {condition}"
            relay.commits_to_lose = 3
            db.run(add)
            self.assertEqual(relay.commits_to_lose, 0)
            relay.commits_to_lose = 10**6
            with self.assertRaisesRegex(Failed, "unknown_outcome: the outcome .* is unknown"):
                db.run(add)
            relay.commits_to_lose = 0
            total += 2 * rows
            self.assertEqual(db.run("SELECT SUM(n) FROM t"), [[total]])


class Addresses(ClusterTest):
    def test_no_message_has_the_password(self):
        deaf = self.enterContext(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{deaf.getsockname()[1]}"
        self.mongo[self.name].command("createUser", "ann", pwd="hunter2", roles=["dbOwner"])
        good = f"mongodb://ann:hunter2@{ROUTER}/{self.name}"
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.assertEqual(program("sql", good, "-c", "SELECT 1", cwd=folder).returncode, 0)
        for words, cause in (
            (["verify", f"mongodb://ann:hunter3@{ROUTER}/{self.name}"], "user and the password"),
            (["verify", f"mongodb://ann:hunter2@{nobody}/x?serverSelectionTimeoutMS=99"], nobody),
            (["verify", f"{good}-not?authSource={self.name}"], "there is no store at"),
            (["sql", f"mongodb://ann:hunter2@{ROUTER}"], "HOST:PORT/DATABASE"),
            (["sql", f"mongodb://ann:1/hunter2@{ROUTER}/x"], "HOST:PORT/DATABASE"),
            (["sql", f"mongodb://ann:x@hunter2@{ROUTER}/x"], "HOST:PORT/DATABASE"),
            (["sql", f"MongoDB://ann:hunter2@{ROUTER}/x"], "HOST:PORT/DATABASE"),
            ([good], "no command named"),
            (["sql", good, good], "No such file"),
            (["backup", good, "copy"], "no backup"),
            (["changes", good], "no change feed"),
            (["serve", good], "needs a directory"),
        ):
            outcome = program(*words, cwd=folder, stdin=subprocess.DEVNULL)
            self.assertNotEqual(outcome.returncode, 0, words)
            self.assertIn(cause, outcome.stderr)
            self.assertNotIn("hunter", outcome.stdout + outcome.stderr)
        self.assertEqual(list(Path(folder).iterdir()), [])

    def test_import_and_export(self):
        text = "id,city\r\n" + "".join(f"{i},c{i % 7}\r\n" for i in range(2500))
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "t.csv")
        file.write_text(text)
        for key, table in ((["--key", "id"], "keyed"), (["--create"], "keyless")):
            address = f"{self.address}-{table}"
            loaded = program("import", address, table, file, *key)
            self.assertEqual(loaded.returncode, 0, loaded.stderr)
            self.assertEqual(program("export", address, table).stdout.split(), text.split())

    def test_python(self):
        self.db.run("CREATE TABLE t (id BIGINT PRIMARY KEY)")
        code = ("import regiondb, sys; db = regiondb.connect(sys.argv[1]);"
                "db.executemany('INSERT INTO t VALUES (?)', [(1,), (2,)]); db.commit()")
        subprocess.run([sys.executable, "-c", code, self.address], check=True)
        self.assertEqual(self.db.run("SELECT id FROM t"), [[1], [2]])
