"""The prompt and the progress bar, through a pseudo-terminal."""

import fcntl
import os
import pty
import select
import termios
import unittest

from program import PATIENCE_SECONDS, ProgramTest

# The editor also draws a prompt again, but then not on a new line.
PROMPT, MORE = "\nregiondb> ", "\n     ...> "
CTRL_C, CTRL_D, UP, LEFT = "\x03", "\x04", "\x1b[A", "\x1b[D"


class Shell(ProgramTest):
    def open(self, *words):
        self.terminal, far_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        termios.tcsetwinsize(far_end, (50, 200))
        self.unread = b""
        self.process = self.start(
            "sql",
            "db",
            *words,
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            env={**os.environ, "HOME": str(self.folder), "TERM": "vt100", "LC_ALL": "C"},
        )
        os.close(far_end)
        self.await_text(PROMPT)

    def await_text(self, text):
        """What the screen has been sent, up to and with `text`."""
        while text.encode() not in self.unread:
            ready, _, _ = select.select([self.terminal], [], [], PATIENCE_SECONDS)
            self.assertTrue(ready, f"no {text!r} after {self.unread[-500:]!r}")
            self.unread += os.read(self.terminal, 1 << 16)
        shown, _, self.unread = self.unread.partition(text.encode())
        return (shown.decode() + text).replace("\r\n", "\n")

    def type(self, keys, until=PROMPT):
        os.write(self.terminal, keys.encode())
        return self.await_text(until)

    def leave(self, keys=CTRL_D):
        os.write(self.terminal, keys.encode())
        self.assertEqual(self.process.wait(PATIENCE_SECONDS), 0)

    def make_cities(self):
        self.sql(
            """CREATE TABLE cities (id BIGINT PRIMARY KEY, población BIGINT, "Post Code" VARCHAR);
               UPSERT INTO cities VALUES (1, 709037, 'N-0150')"""
        )

    def test_statement_over_several_lines(self):
        self.make_cities()
        self.open()
        self.type("UPSERT INTO cities\n", MORE)
        self.type("VALUES (2, 3, '東;\n", MORE)
        self.assertIn("1 row changed", self.type("京');\n"))
        self.leave("quit\n")
        self.assertEqual(self.rows("cities")[1], [2, 3, "東;\n京"])

    def test_editing_and_history_across_runs(self):
        self.make_cities()
        self.open()
        self.type("SELECT id + 41\n", MORE)
        self.assertIn(" 42\n", self.type("FROM ciies;" + LEFT * 4 + "t\n"))
        self.assertIn(" 42\n", self.type(UP + "\n"))
        self.leave()
        self.assertEqual((self.folder / ".regiondb_history").stat().st_mode & 0o077, 0)
        self.open()
        self.assertIn(" 42\n", self.type(UP + "\n"))

    def test_completion_of_keywords_tables_and_columns(self):
        self.make_cities()
        self.open("--format", "csv")
        self.assertIn("709037,N-0150", self.type("sele\t POBLACIÓ\t, post\t FRO\t cit\t;\n"))
        self.assertIn("\npoblación  ", self.type("po\t", '"Post Code"'))

    def test_error_points_at_the_place_and_keeps_the_shell(self):
        self.make_cities()
        self.open()
        shown = self.type("SELECT * FROM citeis;\n")
        self.assertIn("\n  SELECT * FROM citeis\n" + " " * 16 + "^\n", shown)
        self.assertIn("cities", shown)
        self.assertIn("(1 row)", self.type("SELECT * FROM cities;\n"))
        self.leave()

    def test_no_format_lets_text_command_the_terminal(self):
        self.sql("CREATE TABLE t (id VARCHAR PRIMARY KEY); UPSERT INTO t VALUES ('\x1b[2J\x9b')")
        for name in ("table", "csv", "jsonl", "json"):
            self.open("--format", name)
            self.assertRegex(self.type("SELECT * FROM t;\n"), r"\\(x|u00)1b\[2J\\u009b")
            self.leave()

    def test_ctrl_c_drops_what_was_typed(self):
        self.make_cities()
        self.open()
        self.type("DELETE FROM cities\n", MORE)
        self.type("WHERE" + CTRL_C)
        self.type(";\n")
        self.type("DELETE FROM cities\n", MORE)
        self.leave()
        self.assertEqual(len(self.rows("cities")), 1)

    def test_ctrl_c_cancels_the_statement_and_keeps_the_shell(self):
        self.fill(5000)
        self.open("--format", "csv")
        # The rows fill the terminal's buffer, so the query cannot end before Ctrl-C.
        self.type("SELECT * FROM t; DELETE FROM t;\n", "id,text")
        self.assertIn("cancelled", self.type(CTRL_C))
        self.assertIn("\n5000\n", self.type("SELECT COUNT(*) FROM t;\n"))
        self.leave()

    def test_a_served_store_has_completion_transactions_and_ctrl_c(self):
        self.fill(5000)
        self.make_cities()
        self.serve()
        self.open("--format", "csv")
        self.assertIn("709037", self.type("SELECT POBLACIÓ\t FROM cit\t;\n"))
        self.type("BEGIN;\n", "\nregiondb*> ")
        self.type("ROLLBACK;\n")
        self.type("SELECT * FROM t; DELETE FROM t;\n", "id,text")
        self.assertIn("cancelled", self.type(CTRL_C))
        # This one sends no rows, so only the server can stop it. It may not have begun at first.
        self.type("SELECT 41 + 1 AS n; SELECT MAX(a.id + b.id + c.id) FROM t a, t b, t c;\n", "42")
        while b"cancelled" not in self.unread:
            os.write(self.terminal, CTRL_C.encode())
            while select.select([self.terminal], [], [], 0.2)[0]:
                self.unread += os.read(self.terminal, 1 << 16)
        self.assertIn("5000", self.type("SELECT COUNT(*) FROM t;\n", "\n5000"))

    def test_progress_shows_on_a_terminal_and_not_in_a_pipe(self):
        # Rejects go to a pipe that is read late, which makes the import slow on any machine.
        self.fill(1)
        self.write("t.csv", "id,text\n" + f"x,{'y' * 200_000}\n" + "1,a\n")
        os.mkfifo(self.folder / "rejects")
        self.terminal, far_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.close, far_end)
        self.unread = b""
        for options in ({"stderr": far_end}, {}):
            process = self.start("import", "db", "t", "t.csv", "--rejects", "rejects", **options)
            with open(self.folder / "rejects", "rb") as rejects:
                rejects.read(1)
                select.select([], [], [], 0.3)
                rejects.read()
            _, piped = process.communicate()
        self.assertRegex(self.await_text("\x1b[K"), r"reading \[#+\] 100%\r")
        self.assertRegex(piped, b"^rejected: [^\r]*\n$")


if __name__ == "__main__":
    unittest.main()
