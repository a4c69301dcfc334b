"""The command, and what it leaves behind."""

import itertools
import os
import threading
import unittest

import psycopg
from served import PATIENCE_SECONDS, ServedTest


class Serve(ServedTest):
    def test_a_killed_server_loses_no_acknowledged_write(self):
        self.serve()
        self.fill(1)
        acknowledged, enough = [], threading.Event()

        def write(db, first):
            try:
                for key in itertools.count(first, 4):
                    db.execute("INSERT INTO t VALUES (%s, 1)", [key])
                    acknowledged.append(key)
                    if len(acknowledged) >= 200:
                        enough.set()
            except psycopg.OperationalError:
                return

        writers = [threading.Thread(target=write, args=(self.connect(), i)) for i in (1, 2, 3, 4)]
        for writer in writers:
            writer.start()
        was_enough = enough.wait(PATIENCE_SECONDS)
        self.server.kill()
        self.server.wait()
        for writer in writers:
            writer.join()
        self.assertTrue(was_enough)

        self.assertTrue(self.socket_path.is_socket())
        copy = self.folder / "copy"
        for words in (("verify", self.store), ("backup", self.store, copy), ("verify", copy)):
            done = self.program(*words)
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertFalse((copy / self.socket_path.name).exists())
        self.serve()
        stored = {key for (key,) in self.connect().execute("SELECT id FROM t WHERE kind = 1")}
        self.assertLessEqual(set(acknowledged), stored)

    def test_a_path_too_long_for_an_address(self):
        self.store = self.folder / ("long" * 40)
        self.serve()
        (self.folder / "link").symlink_to(self.store)
        db = self.connect(host=str(self.folder / "link"))
        self.assertEqual(db.execute("SELECT 1").fetchone(), (1,))
        self.stop(self.server)
        self.assertFalse(os.path.lexists(self.socket_path))

    def test_a_second_server_leaves_the_first_alone(self):
        self.serve_tcp()
        done = self.program("serve", self.store)
        self.assertEqual(done.returncode, 1)
        done = self.program(
            "serve", self.folder / "other", "--listen", f"127.0.0.1:{self.port}",
            "--password-file", self.folder / "password",
        )
        self.assertIn("cannot listen on", done.stderr)
        self.assertEqual(self.connect().execute("SELECT 1").fetchone(), (1,))

    def test_bad_options_leave_no_store(self):
        good, empty = self.folder / "good", self.folder / "empty"
        good.write_text("secret")
        empty.write_text("\n")
        for status, saying, words in [
            (2, "go together", ["--listen", "127.0.0.1:0"]),
            (1, "must be a password", ["--listen", "127.0.0.1:0", "--password-file", empty]),
            (1, "not a loopback", ["--listen", "192.0.2.1:0", "--password-file", good]),
            (1, "address and a port", ["--listen", "127.0.0.1", "--password-file", good]),
            (1, "address and a port", ["--listen", "127.0.0.1:65536", "--password-file", good]),
        ]:
            done = self.program("serve", self.store, *words)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(saying, done.stderr)
            self.assertFalse(self.store.exists())


if __name__ == "__main__":
    unittest.main()
