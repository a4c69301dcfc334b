#!/usr/bin/env python3
"""Runs examples/opensearch.sh against a real OpenSearch node, on loopback, in a temporary folder.

Usage: opensearch_test.py PROGRAM PREFIX

PREFIX is where conda-forge's opensearch package is installed; check-opensearch installs it.
"""

import contextlib
import http.client
import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "examples/opensearch.sh"
START_SECONDS = 300
SETTINGS = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": "0",
    "transport.port": "0",
    "node.portsfile": "true",
    "cluster.routing.allocation.disk.threshold_enabled": "false",
}


@contextlib.contextmanager
def running_node(prefix):
    """Gives the node's address."""
    with tempfile.TemporaryDirectory() as folder:
        # A node writes into its home, and refuses to run as root. So it runs from a copy, which
        # the user nobody can reach wherever the prefix is.
        home, libraries = Path(folder) / "node", Path(folder) / "lib"
        unneeded = shutil.ignore_patterns("ingest-geoip", "jmods", "src.zip", "*.a")
        shutil.copytree(prefix / "libexec/opensearch", home, ignore=unneeded)
        shutil.copytree(prefix / "lib", libraries, symlinks=True, ignore=unneeded)
        (home / "plugins").mkdir(exist_ok=True)
        account = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in [Path(folder), *Path(folder).rglob("*")]:
                os.lchown(path, nobody.pw_uid, nobody.pw_gid)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(libraries / "jvm"),
            "OPENSEARCH_JAVA_OPTS": "-Xms384m -Xmx384m -XX:TieredStopAtLevel=1",
            "OPENSEARCH_TMPDIR": folder,
        }
        log = Path(folder) / "output"
        with log.open("w") as output:
            node = subprocess.Popen(
                [home / "bin/opensearch", *(f"-E{k}={v}" for k, v in SETTINGS.items())],
                cwd=home,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **account,
            )
        try:
            ports = home / "logs/http.ports"
            deadline = time.monotonic() + START_SECONDS
            while not ports.exists():
                if node.poll() is not None or time.monotonic() > deadline:
                    sys.exit("OpenSearch did not start:\n" + log.read_text()[-5000:])
                time.sleep(0.2)
            yield ports.read_text().split()[0]
        finally:
            node.kill()
            node.wait()


class InStep(unittest.TestCase):
    address = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, *words, feed="", status=0):
        done = subprocess.run(words, cwd=self.folder, input=feed, text=True, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout if status == 0 else done.stderr

    def sql(self, statements):
        return self.command("regiondb", "sql", "db", "--format", "jsonl", feed=statements)

    def script(self, *words, **options):
        return self.command(SCRIPT, f"http://{self.address}", "db", *words, **options)

    def request(self, path, body=""):
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=60)) as server:
            server.request("POST", path, body.encode(), {"Content-Type": "application/json"})
            answer = server.getresponse()
            text = answer.read()
            self.assertEqual(answer.status, 200, text)
        return json.loads(text)

    def send(self, requests):
        """The statuses that its items got."""
        items = self.request("/_bulk?refresh=true", requests)["items"]
        return {outcome["status"] for item in items for outcome in item.values()}

    def assert_same(self, table, index):
        rows = map(json.loads, self.sql(f"SELECT * FROM {table}").splitlines())
        wanted = [{name: value for name, value in row.items() if value is not None} for row in rows]
        hits = self.request(f"/{index}/_search?size=10000")["hits"]["hits"]
        documents = [hit["_source"] for hit in hits]
        self.assertTrue(wanted)
        self.assertEqual(sorted(documents, key=str), sorted(wanted, key=str))

    def test_inserts_updates_deletes_and_repeated_deliveries(self):
        self.sql(
            """CREATE TABLE Notes (id BIGINT PRIMARY KEY, body VARCHAR, score DOUBLE, day DATE)
                 CHANGE_FEED=true;
               INSERT INTO notes VALUES """
            + ",".join(f"({i}, 'note {i}', {i}.5, DATE '2024-02-29')" for i in range(2500))
        )
        self.script("Notes", "load")
        self.assert_same("notes", "notes")
        first_load = self.command("regiondb", "export", "db", "notes", "--format", "bulk")
        position = self.folder / "db.notes.position"
        loaded_at = position.read_text()

        self.sql(
            """UPDATE notes SET body = 'changed', score = NULL WHERE id % 2 = 0;
               DELETE FROM notes WHERE id % 3 = 0;
               ALTER TABLE notes ADD tag VARCHAR;
               INSERT INTO notes (id, body, tag) VALUES
                 (3, 'back again', 'x'), (9007199254740993, 'a rare 北京 heron', 'bird')"""
        )
        self.script("Notes", "sync")
        self.assert_same("notes", "notes")
        self.assertNotEqual(position.read_text(), loaded_at)
        self.script("Notes", "sync")

        self.assertEqual(self.send(first_load), {409})
        whole_feed = self.command("regiondb", "changes", "db", "--format", "bulk")
        self.assertEqual(self.send(whole_feed), {409})
        position.write_text(loaded_at)
        self.script("Notes", "sync")
        self.assert_same("notes", "notes")

        found = self.script("Notes", "search", "id", "HERON bird")
        self.assertEqual(found, self.sql("SELECT * FROM notes WHERE tag = 'bird'"))
        self.assertIn("9007199254740993", found)

    def test_the_position_waits_for_every_item(self):
        self.sql(
            """CREATE TABLE tags (name VARCHAR PRIMARY KEY, "_id" VARCHAR) CHANGE_FEED=true;
               INSERT INTO tags (name) VALUES ('2024-02-29'), ('it''s; 100% plain'), ('')"""
        )
        self.script("tags", "load")
        position = self.folder / "db.tags.position"
        loaded_at = position.read_text()
        found = self.script("tags", "search", "name", "plain")
        self.assertEqual(json.loads(found)["name"], "it's; 100% plain")

        self.sql("INSERT INTO tags VALUES ('good', NULL), ('bad', 'a field of the server')")
        self.assertIn("_id", self.script("tags", "sync", status=1))
        self.sql('ALTER TABLE tags DROP COLUMN "_id"')
        self.assertIn("drop_column", self.script("tags", "sync", status=1))
        self.assertEqual(position.read_text(), loaded_at)
        self.script("tags", "load")
        self.assert_same("tags", "tags")

    def test_odd_names_and_keys(self):
        self.sql(
            f"""CREATE TABLE "_É *" (a VARCHAR, b VARCHAR, PRIMARY KEY (a, b)) CHANGE_FEED=true;
                INSERT INTO "_É *" VALUES ('a', 'b|c'), ('a|b', 'c'), ('', ''),
                                          ('{"é" * 300}', '1'), ('{"é" * 300}', '2');
                DELETE FROM "_É *" WHERE b = '2'"""
        )
        requests = self.command("regiondb", "changes", "db", "--format", "bulk")
        self.assertEqual(self.send(requests), {200, 201})
        self.assert_same('"_É *"', "%255f%C3%A9%2520%252a")


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, prefix = (Path(argument).resolve() for argument in sys.argv[1:])
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["no_proxy"] = "127.0.0.1"
    with running_node(prefix) as InStep.address:
        unittest.main(argv=sys.argv[:1], verbosity=2)


if __name__ == "__main__":
    main()
