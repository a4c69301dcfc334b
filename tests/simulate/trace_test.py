"""`regiondb simulate` on a user's own schema, files and statements."""

import json
import os
import subprocess
import unittest

from simulation import SimulationTest

EVENTS = """
CREATE TABLE event (id BIGINT PRIMARY KEY, host VARCHAR, size INTEGER, note VARCHAR);
CREATE LOCAL INDEX by_host ON event (host);
CREATE INDEX IF NOT EXISTS "By ""Size" ON event (size) WHERE size > 0 SALT_BUCKETS=2 -- unused
;
"""
LOOKUP = "SELECT id FROM event WHERE host = ?"
SCAN = "SELECT COUNT(*) FROM event WHERE note LIKE ?"


def events(count):
    """Time-ordered inserts, some lookups and one scan."""
    for n in range(count):
        yield f"INSERT INTO event VALUES ({n}, 'h{n % 50}', {n}, '{'x' * 200}')"
        if n % 20 == 19:
            yield f"SELECT id FROM event WHERE host = 'h{n % 50}'"
    yield SCAN.replace("?", "'%y'")


def shape(run, text):
    return next(shape for shape in run["shapes"] if shape["shape"] == text)


class KnownAnswers(SimulationTest):
    def compare(self, vary):
        options = self.own_workload(EVENTS, events(3000))
        figures = self.figures(f"{options} --region-bytes 64KB --vary '{vary}'")
        self.assertEqual([run["value"] for run in figures["runs"]], vary.split("=")[1].split(","))
        self.assertEqual(figures["answers"]["same"], figures["statements"])
        self.assertEqual({run["failed"] for run in figures["runs"]}, {0})
        return figures["runs"]

    def test_time_ordered_keys_make_one_hot_region_and_salt_spreads_it(self):
        plain, salted = self.compare("salt-buckets=0,8")
        self.assertGreater(plain["write_share"]["hottest"], 0.95)
        self.assertGreater(plain["regions"]["end"], 8)
        self.assertLess(salted["write_share"]["hottest"], 0.3)

    def test_an_unused_index_and_a_whole_scan_are_named(self):
        whole, fewer = self.compare("without-index=-,BY_HOST")
        self.assertEqual(whole["unused_indexes"], ['By "Size'])
        self.assertEqual(whole["whole_scans"], [SCAN])
        used, unused = whole["indexes"]
        self.assertEqual((used["statements"], used["used_by"]), (150, [LOOKUP]))
        self.assertEqual((used["entries_written"], unused["entries_written"]), (3000, 2999))
        self.assertGreater(unused["stored_bytes"], 0)
        self.assertEqual(fewer["whole_scans"], [LOOKUP, SCAN])

    def test_local_indexes_pay_in_splits_and_seeks(self):
        local, spread = self.compare("index-kind=local,global")
        self.assertEqual({index["kind"] for index in local["indexes"]}, {"local"})
        self.assertEqual({index["kind"] for index in spread["indexes"]}, {"global"})
        self.assertGreater(local["split_bytes"], 0)
        self.assertEqual(spread["split_bytes"], 0)
        self.assertEqual(shape(spread, LOOKUP)["regions_sought"], 150)
        self.assertGreater(shape(local, LOOKUP)["regions_sought"], 500)

    def test_region_sizes(self):
        small, none = self.compare("region-bytes=32KB,0")
        self.assertGreater(small["splits"]["count"], 16)
        self.assertEqual((none["splits"]["count"], none["regions"]["end"]), (0, 1))


class Files(SimulationTest):
    def test_loaded_rows_are_there_and_are_not_counted(self):
        (self.folder / "rows.csv").write_bytes(b"\xef\xbb\xbfid;HOST\r\n1;a\r\n2;b\r\n")
        options = self.own_workload(EVENTS, ["DELETE FROM event WHERE host = 'a'"])
        (run,) = self.figures(options + "--load Event=rows.csv")["runs"]
        self.assertEqual(run["verified"]["rows"], 1)
        self.assertEqual(run["indexes"][0]["entries_written"], 1)

    def test_a_statement_that_fails_is_counted_and_shown_with_its_line(self):
        trace = ["SELECT 1", "SELECT\nnope FROM event", "SELECT 1 /*@ soon */", "BEGIN"]
        options = self.own_workload(EVENTS, trace + ["oops"] * 30)
        (run,) = self.figures(options)["runs"]
        self.assertEqual(run["failed"], 33)
        self.assertEqual([failure["line"] for failure in run["failures"]][:3], [3, 4, 6])
        summary = " ".join(self.simulate(options)[0].split())
        self.assertIn("33 statements failed, first: line 3: no column named nope", summary)

    def test_bad_set_up_stops_the_run_with_its_cause(self):
        (self.folder / "bad.csv").write_text("id\n1\nx\n")
        good = self.own_workload(EVENTS, ["SELECT 1"])
        (self.folder / "bad.sql").write_text("\nCREATE TABEL t")
        for options, status, cause in [
            ("--setup bad.sql --trace trace.sql", 1, "bad.sql, line 2"),
            ("--setup setup.sql --trace missing.sql", 1, "missing.sql"),
            (good + "--load event=bad.csv", 1, "bad.csv, line 3"),
            (good + "--load evnt=bad.csv", 1, "did you mean event"),
            (good + "--vary without-index=by_hots", 1, "no index named by_hots"),
            (good + "--vary index-kind=local,search", 2, "search"),
            (good + "--vary salt=1,2", 2, "salt-buckets"),
            (good + "--vary salt-buckets=1,,2", 2, "empty"),
            (good + "--report trace.sql", 2, "overwrite"),
            (good + "--threads 2", 2, "built-in"),
            ("--trace trace.sql", 2, "--setup"),
        ]:
            with self.subTest(options):
                self.assertIn(cause, self.simulate(options, status)[1])

    def test_a_run_without_a_unique_index_may_differ(self):
        setup = EVENTS + "CREATE UNIQUE INDEX one_host ON event (host)"
        trace = [f"INSERT INTO event (id, host) VALUES ({n}, 'a')" for n in (1, 2)]
        options = self.own_workload(setup, trace + ["SELECT * FROM event"])
        answers = self.figures(options + "--vary without-index=-,one_host")["answers"]
        self.assertEqual((answers["same"], answers["excused"]), (1, 2))
        self.assertEqual(answers["parted_at_line"], 2)

    def test_the_clock_follows_the_trace(self):
        trace = [
            "INSERT INTO t VALUES (1) /*@ 2001-01-01T00:00:00Z */",
            "INSERT INTO t VALUES (2) /*@ 2001-01-01T00:00:50Z */",
            "SELECT 1 /*@ 2001-01-01T00:01:10Z */",
        ]
        options = self.own_workload("CREATE TABLE t (id INTEGER PRIMARY KEY) TTL=60", trace)
        runs = self.figures(options + "--vary salt-buckets=0,2")["runs"]
        self.assertEqual([run["verified"]["rows"] for run in runs], [1, 1])

    def test_a_recording_is_a_trace_even_on_standard_input(self):
        setup = "CREATE TABLE t (a VARCHAR, b INTEGER, PRIMARY KEY (a, b)) MULTI_TENANT=true"
        self.own_workload(setup, [])
        sql = [os.environ["REGIONDB"], "sql", "db"]
        subprocess.run([*sql, "-c", setup], cwd=self.folder, check=True, capture_output=True)
        sql += ["--set", "trace=trace.sql", "-c", "INSERT INTO t VALUES (1)", "--tenant"]
        for tenant in "xy":
            subprocess.run([*sql, tenant], cwd=self.folder, check=True, capture_output=True)
        with open(self.folder / "trace.sql") as recorded:
            process = self.start("--setup setup.sql --trace - --format json", stdin=recorded)
        (run,) = json.loads(self.finish(process, 0)[0])["runs"]
        self.assertEqual((run["failed"], run["verified"]["rows"]), (0, 2))

    def test_shapes_are_capped(self):
        options = self.own_workload(EVENTS, (f"SELECT 1 AS c{n}" for n in range(1000)))
        (run,) = self.figures(options)["runs"]
        self.assertEqual((len(run["shapes"]), run["shapes"][-1]["count"]), (201, 800))


if __name__ == "__main__":
    unittest.main()
