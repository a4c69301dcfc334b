"""`regiondb simulate`: its options, its figures, and how it ends."""

import resource
import signal
import time
import unittest

from simulation import APPENDING, SimulationTest


class Workloads(SimulationTest):
    def test_each_key_pattern_splits_and_then_merges(self):
        digests = set()
        for keys in ["uniform", "time-ordered", "zipfian", "hot-spot"]:
            with self.subTest(keys):
                figures = self.figures(f"--keys {keys}")
                splits, merges = figures["splits"]["count"], figures["merges"]["count"]
                self.assertGreater(splits, 3)
                self.assertGreater(merges, 0)
                self.assertEqual(figures["regions"]["end"], 1 + splits - merges)
                self.assertLess(figures["rows"]["end"], figures["rows"]["peak"] / 3)
                digests.add(figures["digest"])
        self.assertEqual(len(digests), 4)

    def test_each_index_kind_is_verified(self):
        for kind, count in [("local", 3), ("global", 2), ("search", 1), ("local", 0)]:
            with self.subTest(kind=kind, count=count):
                figures = self.figures(f"--index-kind {kind} --indexes {count} --threads 3")
                done = figures["operations"]
                rows = done["inserts"] - done["deletes"]
                self.assertEqual(sum(done.values()), 2000)
                self.assertEqual(figures["verified"], {"rows": rows, "entries": rows * count})
                follows_regions = kind != "global" and count > 0
                rewritten = figures["bytes_written"]["rewrite"]["entries"]
                self.assertEqual(rewritten > 0, follows_regions)
                self.assertEqual(sum(figures["regions_per_lookup"].values()) > 1.5, follows_regions)

    def test_rows_expire_keep_versions_and_are_truncated(self):
        growing = "--mix 60:25:0:15"
        whole = self.figures(growing)["rows"]["end"]
        for kind in ["local", "global", "search"]:
            for ageing in ["--ttl 700 --versions 3", "--truncations 5 --versions 2 --salt 3"]:
                with self.subTest(kind=kind, ageing=ageing):
                    figures = self.figures(f"{growing} --index-kind {kind} {ageing}")
                    self.assertGreater(figures["splits"]["count"], 0)
                    self.assertLess(figures["rows"]["end"], 0.9 * whole)
                    self.assertEqual(figures["verified"]["rows"], figures["rows"]["end"])
                    self.assertIn(ageing.split(" --")[0], figures["command"])

    def test_ranges_seek_more_regions_of_a_local_index_only(self):
        def sought(options):
            return self.figures(options)["regions_per_lookup"]["sought"]

        self.assertGreater(sought("--ranges 100"), 1.5 * sought(""))
        self.assertEqual(sought("--ranges 100 --index-kind global"), 1)
        self.assertGreater(sought("--ranges 50 --index-kind search"), 1)

    def test_the_seed_fixes_the_operations(self):
        first = self.figures("--seed 7 --threads 4 --keys zipfian --operations 600")
        again = self.figures(first["command"].removeprefix("regiondb simulate"))
        other = self.figures("--seed 8 --threads 4 --keys zipfian --operations 600")
        for name in ["command", "digest", "operations", "rows", "verified"]:
            self.assertEqual(first[name], again[name])
        self.assertNotEqual(first["digest"], other["digest"])

    def test_time_ordered_keys_heat_the_last_region_and_salt_cools_it(self):
        plain = self.figures(APPENDING)["write_share"]
        salted = self.figures(APPENDING + " --salt 8")["write_share"]
        self.assertGreater(plain["last"], 0.5)
        self.assertLess(salted["hottest"], 0.25)
        self.assertLess(salted["last"], 0.2)

    def test_mixes_are_phases_of_equal_length(self):
        figures = self.figures("--operations 400 --mix 1:0:0:0 --mix 0:5:0:0 "
                               "--mix 0:0:0:1 --mix 0:0:9:0")
        self.assertEqual(set(figures["operations"].values()), {100})
        self.assertEqual([step["rows"] for step in figures["steps"]], [100, 100, 100, 0])

    def test_max_rows_bounds_the_table(self):
        figures = self.figures("--operations 600 --mix 1:0:0:0 --max-rows 100")
        self.assertLessEqual(figures["rows"]["peak"], 100)
        self.assertEqual(figures["operations"]["deletes"], 250)

    def test_row_size_and_region_size(self):
        options = "--operations 300 --mix 1:0:0:0 --region-bytes 0 --row-bytes "
        small, large = self.figures(options + "0"), self.figures(options + "2kb")
        logged = [figures["bytes_written"]["log"]["rows"] for figures in (small, large)]
        self.assertAlmostEqual((logged[1] - logged[0]) / 300, 2048, delta=100)
        self.assertEqual(large["regions"]["peak"], 1)

    def test_a_run_with_next_to_nothing_in_it_is_reported(self):
        for options in ["--operations 1 --threads 5", "--operations 9 --mix 0:0:0:1"]:
            with self.subTest(options):
                self.figures(options + " --report report.html")
                self.assertNotRegex(self.report.read_text("utf-8"), r"(nan|inf)\b")


class Endings(SimulationTest):
    def test_the_summary(self):
        output, errors = self.simulate("--operations 400")
        self.assertEqual(errors, "")
        self.assertLessEqual(max(map(len, output.splitlines())), 80)
        self.assertIn("400 operations on uniform keys", output)
        self.assertIn("not the threads' timing", output)

    def test_wrong_usage_names_the_option(self):
        for options in [
            "--seed x", "--operations 0", "--threads 0", "--threads 257", "--keys sorted",
            "--row-bytes 2MB", "--row-bytes -1", "--region-bytes 1XB", "--region-bytes KB",
            "--region-bytes 18446744073709551615GB", "--mix 1:2:3", "--mix 1:2:3:4:5",
            "--mix 0:0:0:0", "--mix a:b:c:d", "--mix 1:1:1:1 " * 21, "--indexes 65",
            "--index-kind hash", "--salt 257", "--max-rows 1", "--format csv", "--colour",
        ]:
            with self.subTest(options):
                output, errors = self.simulate(options, status=2)
                self.assertEqual(output, "")
                self.assertIn(options.split()[0], errors)

    def test_a_report_that_cannot_be_written_is_refused_before_the_run(self):
        output, errors = self.simulate("--report missing/report.html", status=1)
        self.assertEqual(output, "")
        self.assertIn("missing/report.html", errors)

    def test_a_failure_prints_the_command_that_repeats_it(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

        process = self.start("--seed 5 --set sync=false --report report.html",
                             preexec_fn=limit_file_size)
        output, errors = self.finish(process, status=1)
        self.assertEqual(output, "")
        self.assertRegex(errors, r"regiondb simulate --seed 5 .* --set 'sync=false'\n$")
        self.assertFalse(self.report.exists())

    def test_a_signal_removes_the_store_and_spares_an_earlier_report(self):
        self.report.write_text("earlier")
        for ending in [signal.SIGINT, signal.SIGTERM]:
            with self.subTest(ending):
                process = self.start("--operations 100000000 --report report.html",
                                     preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL))
                while process.poll() is None and not any(self.scratch.glob("*/*")):
                    time.sleep(0.01)
                process.send_signal(ending)
                self.assertEqual(self.finish(process, status=-ending), ("", ""))
                self.assertEqual(self.report.read_text(), "earlier")


if __name__ == "__main__":
    unittest.main()
