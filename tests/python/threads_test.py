"""Threads, signals, forks and the process's exit."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor, wait

import regiondb
from support import ENDLESS, StoreTest


class Threads(StoreTest):
    def test_retried_conflicts_lose_no_update(self):
        self.fill(1)

        def count_up(_):
            db = regiondb.connect(self.path)
            done = 0
            while done < 50:
                try:
                    with db:
                        [(value,)] = db.execute("SELECT v FROM t WHERE k = 0")
                        db.execute("UPSERT INTO t VALUES (0, ?)", [value + 1])
                    done += 1
                except regiondb.ConflictError:
                    pass

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(count_up, range(8)))
        self.assertEqual(self.committed("SELECT v FROM t"), 400)

    def test_threads_share_a_connection_until_one_closes_it(self):
        self.fill(300)

        def work(number):
            try:
                if number == 150:
                    self.db.close()
                self.db.execute("SELECT k FROM t")
                self.db.execute("UPSERT INTO t VALUES (?, 1)", [number])
                self.db.commit()
                return len(self.db.execute("SELECT k FROM t").fetchall())
            except regiondb.InterfaceError:
                return "closed"

        with ThreadPoolExecutor(6) as pool:
            self.assertEqual(set(pool.map(work, range(200))), {300, "closed"})

    def test_python_runs_beside_a_statement_and_can_interrupt_it(self):
        self.fill(1000)
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.db.execute, ENDLESS)
            while wait([running], 0.02).not_done:
                self.db.interrupt()
        self.assertEqual(running.exception().code, "cancelled")
        self.assertEqual(self.db.execute("SELECT 1").fetchone(), (1,))

    def test_ctrl_c_stops_a_statement_also_after_the_handler_is_set_again(self):
        self.fill(1000)
        child = self.start(f"""
            import signal
            for _ in range(2):
                signal.signal(signal.SIGINT, signal.default_int_handler)
                try:
                    print("running")
                    db.execute({ENDLESS!r})
                except KeyboardInterrupt:
                    print(db.execute("SELECT COUNT(*) FROM t").fetchone())
        """)
        for _ in range(2):
            self.assertEqual(child.stdout.readline(), "running\n")
            # It passes without this too, but may not reach the statement.
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.stdout.readline(), "(1000,)\n")
        self.assert_ends(child, "")

    def test_a_forked_child_is_refused_and_harms_nothing(self):
        self.fill(300)
        child = self.start(f"""
            cursor = db.execute("SELECT k FROM t")
            db.execute("DELETE FROM t WHERE k < 100")
            if os.fork() == 0:
                for call in [db.commit, cursor.fetchall, lambda: regiondb.connect("{self.path}2")]:
                    try:
                        call()
                    except regiondb.InterfaceError as error:
                        print("forked" in str(error))
                db.close()
                sys.exit(3)
            print(os.waitstatus_to_exitcode(os.wait()[1]), len(cursor.fetchall()))
            db.commit()
        """)
        self.assert_ends(child, "True\nTrue\nTrue\n3 300\n")
        self.assertEqual(self.committed(), 200)

    def test_python_exits_cleanly_amid_daemon_threads(self):
        self.fill(1000)
        child = self.start(f"""
            import threading, time
            def repeat(sql):
                own = regiondb.connect("{self.path}", autocommit=True)
                while True:
                    own.execute(sql)
            for sql in [{ENDLESS!r}, "SELECT 1", "UPDATE t SET v = v + 1"]:
                threading.Thread(target=repeat, args=[sql], daemon=True).start()
            time.sleep(0.2)
        """)
        self.assert_ends(child, "")
        self.assertEqual(self.committed("SELECT COUNT(DISTINCT v) FROM t"), 1)
