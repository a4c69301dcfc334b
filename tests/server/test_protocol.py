"""What drivers do not let one send, and clients that misbehave."""

import os
import resource
import select
import socket
import struct
import unittest

from served import ENDLESS, PATIENCE_SECONDS, ServedTest

SYNC = b"S\0\0\0\4"


def message(kind, *parts):
    body = b"".join(part.encode() + b"\0" if isinstance(part, str) else part for part in parts)
    return kind + struct.pack("!i", len(body) + 4) + body


def parse(sql, name=""):
    return message(b"P", name, sql, b"\0\0")


def bind(*values, statement="", portal="", binary=False):
    fields = [struct.pack("!i", -1) if x is None else struct.pack("!i", len(x)) + x for x in values]
    counts = struct.pack("!hhh", 1, binary, len(values))
    return message(b"B", portal, statement, counts, *fields, b"\0\0")


def execute(portal="", rows=0):
    return message(b"E", portal, struct.pack("!i", rows))


class Client:
    def __init__(self, connected, version=0x30000):
        self.socket, self.input = connected, connected.makefile("rb")
        self.socket.sendall(message(b"", struct.pack("!i", version), "user", "tester", ""))
        self.greeting = self.ask()

    def ask(self, *messages):
        """The types of what comes until ReadyForQuery or the end, with each error's SQLSTATE."""
        if messages:
            self.socket.sendall(b"".join(messages))
        kinds, self.bodies = "", {}
        while not kinds.endswith("Z") and len(header := self.input.read(5)) == 5:
            kind = chr(header[0])
            body = self.bodies[kind] = self.input.read(struct.unpack("!i", header[1:])[0] - 4)
            kinds += f"E({body.split(bytes(1))[2][1:].decode()})" if kind == "E" else kind
        return kinds

    def close(self):
        self.input.close()
        self.socket.close()


class Protocol(ServedTest):
    def dial(self):
        connected = socket.socket(socket.AF_UNIX)
        self.addCleanup(connected.close)
        connected.settimeout(PATIENCE_SECONDS)
        connected.connect(str(self.socket_path))
        return connected

    def client(self, **options):
        client = Client(self.dial(), **options)
        self.addCleanup(client.close)
        return client

    def next_client(self):
        """Waits for room."""
        for _ in range(PATIENCE_SECONDS * 50):
            client = self.client()
            if client.greeting.endswith("Z"):
                return client
            client.close()
            select.select([], [], [], 0.02)
        self.fail("the connection was not given up")

    def test_describing_runs_no_write(self):
        self.serve()
        db, client = self.fill(1), self.client()
        for prefix, columns in (("", "n"), ("EXPLAIN ANALYZE ", "T")):
            kinds = client.ask(
                parse(prefix + "INSERT INTO t VALUES ($2, $1)"), message(b"D", b"S", ""),
                bind(b"1", b"5"), message(b"D", b"P", ""), SYNC,
            )
            self.assertEqual(kinds, f"1t{columns}2{columns}Z")
            self.assertEqual(struct.unpack("!hii", client.bodies["t"]), (2, 23, 20))
        self.assertEqual(db.execute("SELECT * FROM t").fetchall(), [(0, 0)])

    def test_a_portal_gives_its_rows_in_parts_and_writes_once(self):
        self.serve()
        db, client = self.fill(5), self.client()
        query = parse("SELECT id FROM t WHERE id >= $1"), bind(bytes(8), binary=True, portal="p")
        self.assertEqual(client.ask(*query, *[execute("p", 2)] * 4, SYNC), "12DDsDDsDCCZ")
        self.assertEqual(client.ask(execute("p"), SYNC), "E(34000)Z")
        write = parse("UPDATE t SET kind = kind + 1 WHERE id = 0"), bind()
        self.assertEqual(client.ask(*write, execute(), execute(), SYNC), "12CCZ")
        self.assertEqual(db.execute("SELECT kind FROM t WHERE id = 0").fetchone(), (1,))

    def test_a_portal_ends_with_its_transaction(self):
        self.serve()
        db, client = self.fill(5), self.client()
        begin = message(b"Q", "BEGIN")
        self.assertEqual(client.ask(begin), "CZ")
        kinds = client.ask(
            parse("SELECT id FROM t"), bind(portal="p"), execute("p", 1),
            parse("ROLLBACK"), bind(), execute(), execute("p", 1), SYNC,
        )
        self.assertEqual(kinds, "12Ds12CE(34000)Z")
        self.assertEqual(client.ask(begin), "CZ")
        kinds = client.ask(
            parse("COMMIT"), bind(portal="c"), execute("c"), parse("BEGIN"), bind(), execute(),
            parse("DELETE FROM t"), bind(), execute(), execute("c"), SYNC,
        )
        self.assertEqual(kinds, "12C12C12CE(55000)Z")
        self.assertEqual(db.execute("SELECT COUNT(*) FROM t").fetchone(), (5,))

    def test_a_write_does_not_fail_for_its_result_formats(self):
        self.serve()
        self.fill(1)
        two_formats = message(b"B", "", "", struct.pack("!5h", 0, 0, 2, 0, 1))
        kinds = self.client().ask(parse("DELETE FROM t"), two_formats, execute(), SYNC)
        self.assertEqual(kinds, "12CZ")

    def test_portals_and_lists_are_bounded(self):
        self.serve()
        client = self.client()
        binds = [bind(portal=f"p{number}") for number in range(101)]
        self.assertEqual(client.ask(parse("SELECT 1"), *binds, SYNC), f"1{'2' * 100}E(54000)Z")
        self.assertEqual(client.ask(parse("BEGIN " + "," * 1_000_000), SYNC), "E(42601)Z")

    def test_clients_leave_the_store_its_descriptors(self):
        self.serve("--max-connections", "1000")
        db = self.fill(1)
        resource.prlimit(self.server.pid, resource.RLIMIT_NOFILE, (256, 256))
        silent = [self.dial() for _ in range(300)]
        self.assertIn(b"53300", silent[-1].recv(1000))
        db.execute("CREATE INDEX again ON t (kind)")
        self.assertLess(len(os.listdir(f"/proc/{self.server.pid}/fd")), 128)

    def test_an_error_skips_to_sync(self):
        self.serve()
        client = self.client()
        self.assertEqual(client.ask(parse("SELECT $1 + 1", "s"), SYNC), "1Z")
        for kinds, request in [
            ("E(42P05)Z", parse("SELECT 1", "s")), ("E(42601)Z", parse("SELECT 1; SELECT 2")),
            ("E(26000)Z", bind(statement="u")), ("E(08P01)Z", bind(statement="s")),
            ("E(22P03)Z", bind(b"123", statement="s", binary=True)),
        ]:
            self.assertEqual(client.ask(request, parse("SELECT 1"), bind(), execute(), SYNC), kinds)
        self.assertEqual(client.ask(message(b"Q", " ; -- nothing")), "IZ")
        self.assertEqual(client.ask(parse(""), bind(), execute(), SYNC), "12IZ")

    def test_columns_stay_as_they_were_described(self):
        self.serve()
        db, client = self.fill(1), self.client()
        client.ask(parse("SELECT * FROM t"), message(b"D", b"S", ""), SYNC)
        db.execute("ALTER TABLE t ADD more INTEGER")
        self.assertEqual(client.ask(bind(), execute(), SYNC), "2E(0A000)Z")

    def test_bad_messages_end_only_their_connection(self):
        self.serve()
        other = self.connect()
        for state, request in [
            ("54000", b"Q" + struct.pack("!i", (128 << 20) + 1)), ("08P01", b"Q\0\0\0\3"),
            ("08P01", message(b"Q", b"no end")), ("08P01", message(b"?")),
            ("08P01", message(b"S", "more")),
        ]:
            self.assertEqual(self.client().ask(request), f"E({state})")
        self.assertEqual(self.client(version=0x20000).greeting, "E(08P01)")
        self.assertRegex(self.client(version=0x30002).greeting, "^vRK.*Z$")
        self.assertEqual(other.execute("SELECT 1").fetchone(), (1,))

    def test_a_cancel_request_needs_the_secret(self):
        self.serve()
        self.fill()
        client = self.client()
        number, secret = struct.unpack("!II", client.bodies["K"])

        def cancel(key):
            request = self.dial()
            request.sendall(struct.pack("!IIII", 16, 80877102, number, key))
            self.assertEqual(request.recv(1), b"")

        # While it waits for the client, there is nothing to cancel.
        client.socket.sendall(parse("SELECT 1") + bind() + message(b"H"))
        self.assertEqual(client.input.read(10), message(b"1") + message(b"2"))
        cancel(secret)
        self.assertEqual(client.ask(execute(), SYNC), "DCZ")

        # These rows are more than the socket holds, so they wait to be read.
        rows = parse("SELECT RPAD('x', 4000) FROM t") + bind() + execute() + SYNC
        for key, ending in ((secret ^ 1, "DCZ"), (secret, "DE(57014)Z")):
            client.socket.sendall(rows)
            self.assertEqual(client.input.read(10), message(b"1") + message(b"2"))
            cancel(key)
            self.assertEqual(client.ask()[-len(ending):], ending)

    def test_the_socket_is_its_owners(self):
        self.serve()
        self.assertEqual(self.socket_path.stat().st_mode & 0o777, 0o600)
        if os.geteuid() != 0:
            self.skipTest("only root can act as another user")
        self.folder.chmod(0o755)
        self.store.chmod(0o755)

        def as_nobody():
            os.seteuid(65534)
            try:
                return self.client()
            finally:
                os.seteuid(0)

        self.assertRaises(PermissionError, as_nobody)
        self.socket_path.chmod(0o666)
        self.assertEqual(as_nobody().greeting, "E(28000)")
        self.assertTrue(self.client().greeting.endswith("Z"))

    def test_a_client_that_vanishes_is_rolled_back_even_in_a_statement(self):
        self.serve("--max-connections", "2")
        db = self.fill()
        for last_words in (b"", b"Q\0\0", message(b"Q", ENDLESS)):
            client = self.next_client()
            self.assertEqual(client.ask(message(b"Q", "BEGIN; DELETE FROM t LIMIT 5")), "CCZ")
            self.assertEqual(client.bodies["Z"], b"T")
            self.assertEqual(self.client().greeting, "E(53300)")
            client.socket.sendall(last_words)
            client.close()
        self.next_client()
        self.assertEqual(db.execute("SELECT COUNT(*) FROM t").fetchone(), (1000,))

    def test_idle_transactions_and_clients_that_never_read_are_dropped(self):
        self.serve("--max-connections", "3", "--idle-limit", "1")
        db, deaf, idle = self.fill(), self.client(), self.client()
        deaf.socket.sendall(message(b"Q", "SELECT * FROM t a, t b, t c"))
        idle.ask(message(b"Q", "BEGIN; DELETE FROM t LIMIT 5"))
        db.execute("INSERT INTO t VALUES (-1, 0)")
        self.assertEqual(idle.ask(), "E(25P03)")
        self.next_client()
        self.next_client()
        self.assertEqual(db.execute("SELECT COUNT(*) FROM t").fetchone(), (1001,))

    def test_sigterm_ends_all_clients(self):
        self.serve()
        self.fill()
        idle, busy, deaf = self.client(), self.client(), self.client()
        idle.ask(message(b"Q", "BEGIN; DELETE FROM t"))
        busy.socket.sendall(parse(ENDLESS) + bind() + message(b"H") + execute() + SYNC)
        busy.input.read(10)
        deaf.socket.sendall(message(b"Q", "SELECT * FROM t a, t b, t c"))
        deaf.input.read(1)
        self.stop(self.server)
        self.assertEqual((idle.ask(), busy.ask()), ("E(57P01)",) * 2)
        self.assertFalse(self.socket_path.exists())
        done = self.program("sql", self.store, "-c", "SELECT COUNT(*) FROM t")
        self.assertIn("1000", done.stdout)


if __name__ == "__main__":
    unittest.main()
