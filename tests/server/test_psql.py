import subprocess
import unittest

from served import EVERY_TYPE, PATIENCE_SECONDS, ServedTest


class Psql(ServedTest):
    def setUp(self):
        super().setUp()
        self.serve()
        self.command = ["psql", "-XAt", "-h", self.store, "-p", "5432", "-U", "tester"]

    def psql(self, script):
        return subprocess.run(
            self.command, input=script, capture_output=True, encoding="utf-8", cwd=self.folder,
            timeout=PATIENCE_SECONDS,
        )

    def lines(self, script):
        done = self.psql(script)
        self.assertEqual(done.stderr, "")
        return done.stdout.splitlines()

    def test_every_type_and_the_tags(self):
        lines = self.lines(f"""{EVERY_TYPE};
            CREATE LOCAL INDEX by_s ON every (s);
            UPSERT INTO every VALUES (1, TRUE, -2, 1.5e0, 3.25, DATE '2024-02-29',
                TIMESTAMP '2024-02-29 08:00:00.001', 'blåbær', X'00ff');
            INSERT INTO every (id) VALUES (2), (3);
            UPDATE every SET i = 7 WHERE id > 1;
            DELETE FROM every WHERE id = 3;
            SELECT * FROM every;
            DROP TABLE every;""")
        self.assertEqual(lines, [
            "CREATE TABLE", "CREATE INDEX", "INSERT 0 1", "INSERT 0 2", "UPDATE 2", "DELETE 1",
            r"1|t|-2|1.5|3.2500000000|2024-02-29|2024-02-29 08:00:00.001|blåbær|\x00ff",
            "2||7||||||", "DROP TABLE",
        ])

    def test_a_prepared_query_during_splits(self):
        self.fill()
        with subprocess.Popen(
            [*self.command, "-q", "-v", "ON_ERROR_STOP=1"], stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, encoding="utf-8",
        ) as psql:
            def ask(sql):
                print(sql, file=psql.stdin, flush=True)
                return psql.stdout.readline()

            query = "PREPARE q (INTEGER) AS SELECT COUNT(*), SUM(id) FROM t WHERE kind = $1;"
            self.assertEqual(ask(query + "EXECUTE q (0);"), "100|49500\n")
            with self.splitting() as is_going_on:
                while is_going_on():
                    self.assertEqual(ask("EXECUTE q (3);"), "100|49800\n")
            self.assertEqual(ask("EXECUTE q ('1');"), "100|49600\n")

    def test_a_conflict_is_retried(self):
        self.fill()
        rival = f"\\! psql -Xq -h {self.store} -p 5432 -c 'UPDATE t SET kind = 50 WHERE id = 1'"
        attempt = """BEGIN; SELECT kind FROM t WHERE id = 1 \\gset
            {}
            UPDATE t SET kind = :kind + 1 WHERE id = 1; COMMIT;
            \\echo :SQLSTATE
            """
        done = self.psql(
            "\\set QUIET on\n" + attempt.format(rival) + "\\if :ERROR\n" + attempt.format("")
            + "\\endif\nSELECT kind FROM t WHERE id = 1;"
        )
        self.assertEqual(done.stdout.split(), ["40001", "00000", "51"], done.stderr)

    def test_an_error_is_pointed_at(self):
        done = self.psql("SELECT 'é',\n  'é', nothing;")
        self.assertIn("LINE 2:   'é', nothing;\n" + " " * 15 + "^", done.stderr)

    def test_the_backslash_commands_that_the_manual_names(self):
        (self.folder / "more.sql").write_text("SELECT 5;")
        lines = self.lines(r"""SELECT 1 \g
            SELECT 2 AS two \gset
            SELECT 'SELECT :two', 'SELECT 3' WHERE FALSE \gexec
            SELECT 'SELECT ' || :two \gexec
            SELECT 3 AS three \gx
            \i more.sql
            \encoding
            \conninfo
            \c
            SELECT version();""")
        self.assertEqual(lines[:5], ["1", "2", "three|3", "5", "UTF8"])
        self.assertIn(str(self.store), lines[5])
        self.assertIn("regiondb", lines[-1])
        for command in (r"\dt", r"\d t", r"\l", r"SELECT 1 \gdesc", r"\copy t to stdout"):
            done = self.psql(command + "\nSELECT 7;")
            self.assertIn("ERROR", done.stderr)
            self.assertEqual(done.stdout, "7\n")


if __name__ == "__main__":
    unittest.main()
