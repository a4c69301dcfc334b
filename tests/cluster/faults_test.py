"""Three processes write, read and transfer while a fourth reshapes, and things break meanwhile."""

import collections
import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from bson import SON
from support import CLUSTER, Client, ClusterTest, Failed, wait_for

SEED = int(os.environ.get("REGIONDB_SEED", 1))
ROUNDS = int(os.environ.get("REGIONDB_CLUSTER_ROUNDS", 1))
ACCOUNTS = 60
LEASE_SECONDS = 5
# After these, a write may or may not be there.
IN_DOUBT = ("died", "unknown_outcome")


class Actor(threading.Thread):
    """Takes step after step, with a new process whenever its own has died."""

    def __init__(self, address, seed, steps):
        super().__init__(daemon=True)
        self.address, self.steps = address, steps
        self.random = random.Random(seed)
        self.client = Client(address)
        self.done = collections.Counter()
        self.errors = collections.Counter()
        self.fault = None
        self.stopping = False

    def run(self):
        while not self.stopping:
            step = self.random.choice(self.steps)
            try:
                step(self.client, self.random)
                self.done[step.__name__] += 1
            except Failed as failure:
                self.errors[failure.code] += 1
                if failure.code not in (*IN_DOUBT, "conflict", "io"):
                    self.fault = failure
                if failure.code != "conflict":
                    self.client.close()
                    self.client = Client(self.address)
            except Exception as fault:
                self.fault = fault
        self.client.close()


def allowing(codes, db, sql):
    try:
        db.run(sql)
    except Failed as failure:
        if failure.code not in codes:
            raise


class Faults(ClusterTest):
    def setUp(self):
        super().setUp()
        for sql in (
            "CREATE TABLE accounts (id BIGINT PRIMARY KEY, balance BIGINT) SPLIT ON (30)",
            "CREATE LOCAL INDEX near ON accounts (balance)",
            "CREATE INDEX far ON accounts (balance)",
            "INSERT INTO accounts VALUES " + ",".join(f"({i}, 1000)" for i in range(ACCOUNTS)),
            "CREATE TABLE ledger (id BIGINT PRIMARY KEY, payer BIGINT, payee BIGINT, sum BIGINT)",
            "CREATE TABLE names (id BIGINT PRIMARY KEY, a BIGINT, b BIGINT) SPLIT ON (30)",
            "CREATE UNIQUE LOCAL INDEX one_a ON names (a)",
            "CREATE UNIQUE INDEX one_b ON names (b)",
            "CREATE TABLE counter (id BIGINT PRIMARY KEY, n BIGINT)",
            "INSERT INTO counter VALUES (0, 0)",
        ):
            self.db.run(sql)
        self.numbers = itertools.count()
        self.acknowledged = {"transfers": set(), "counts": set()}
        self.in_doubt = {"transfers": set(), "counts": set()}

    def commit(self, db, sql, kind, number):
        try:
            db.run(sql)
        except Failed as failure:
            if failure.code in IN_DOUBT:
                self.in_doubt[kind].add(number)
            raise
        self.acknowledged[kind].add(number)

    def transfer(self, db, dice):
        number, amount = next(self.numbers), dice.randint(1, 50)
        payer, payee = dice.sample(range(ACCOUNTS), 2)
        db.run("BEGIN")
        for account, change in ((payer, -amount), (payee, amount)):
            [[balance]] = db.run(f"SELECT balance FROM accounts WHERE id = {account}")
            db.run(f"UPSERT INTO accounts VALUES ({account}, {balance + change})")
        db.run(f"INSERT INTO ledger VALUES ({number}, {payer}, {payee}, {amount})")
        self.commit(db, "COMMIT", "transfers", number)

    def count(self, db, dice):
        condition = dice.choice(("id = 0", "n >= 0"))
        self.commit(db, f"UPDATE counter SET n = n + 1 WHERE {condition}", "counts",
                    next(self.numbers))

    def take_name(self, db, dice):
        row = dice.randrange(ACCOUNTS)
        take = f"UPSERT INTO names VALUES ({row}, {dice.randrange(25)}, {dice.randrange(25)})"
        allowing(["constraint"], db, dice.choice((take, f"DELETE FROM names WHERE id = {row}")))

    def audit(self, db, dice):
        hint = dice.choice(("NO_INDEX", "INDEX(accounts near)", "INDEX(accounts far)"))
        sums = f"SELECT /*+ {hint} */ COUNT(*), SUM(balance) FROM accounts WHERE balance > -99999"
        self.assertEqual(db.run(sums), [[ACCOUNTS, ACCOUNTS * 1000]], hint)
        rows = db.run("SELECT /*+ NO_INDEX */ a, b FROM names")
        for column in zip(*rows):
            self.assertEqual(len(set(column)), len(rows), rows)

    def reshape(self, db, dice):
        table, point = dice.choice(("accounts", "names")), dice.randrange(10, ACCOUNTS, 10)
        starts = [row[1] for row in db.run(f"SHOW REGIONS FROM {table}")]
        db.run(f"ALTER TABLE {table} {'MERGE' if f'({point})' in starts else 'SPLIT'} AT ({point})")

    def build(self, db, dice):
        if dice.random() < 0.3:
            return db.run(f"ALTER INDEX {dice.choice(('one_a', 'one_b'))} ON names REBUILD")
        db.run("DROP INDEX IF EXISTS extra ON accounts")
        db.run(f"CREATE {dice.choice(('LOCAL', ''))} INDEX extra ON accounts (balance DESC)")

    def wait_for_progress(self):
        before = [sum(actor.done.values()) for actor in self.actors]

        def all_have_gone_on():
            for actor in self.actors:
                if actor.fault:
                    raise actor.fault
            return all(sum(actor.done.values()) >= count + 3
                       for actor, count in zip(self.actors, before))

        wait_for(all_have_gone_on, "all four to go on")

    def records(self, prefix):
        """Of the catalog."""
        start = "0" + prefix.encode().hex()
        return list(self.mongo[self.name].regiondb_catalog.find({"_id": {"$regex": "^" + start}}))

    def stop_amid_a_rewrite(self, process):
        def has_stopped_amid_one():
            process.send_signal(signal.SIGSTOP)
            if self.records("intent/"):
                return True
            process.send_signal(signal.SIGCONT)

        wait_for(has_stopped_amid_one, "a rewrite")

    def kill_clients(self):
        for actor in self.actors[:3]:
            actor.client.process.kill()
        self.stop_amid_a_rewrite(self.actors[3].client.process)
        self.actors[3].client.process.kill()

    def pause_clients(self):
        paused = [self.actors[0].client.process, self.actors[3].client.process]
        self.stop_amid_a_rewrite(paused[1])
        paused[0].send_signal(signal.SIGSTOP)
        time.sleep(LEASE_SECONDS + 1)
        wait_for(lambda: not self.records("intent/"), "the others to clear up")
        for process in paused:
            process.send_signal(signal.SIGCONT)

    def move_a_chunk(self):
        """One of entries, away from their rows."""
        name = f"{self.name}.regiondb_regions"
        chunks = {"uuid": self.mongo.config.collections.find_one({"_id": name})["uuid"]}
        chunk = self.mongo.config.chunks.find_one(chunks | {"min._id": {"$gt": "2"}})

        def has_moved():
            now = self.mongo.config.chunks.find_one(chunks | {"min": chunk["min"]})
            other = {"shard0": "shard1", "shard1": "shard0"}[now["shard"]]
            command = SON(moveRange=name, min=now["min"], max=now["max"], toShard=other,
                          waitForDelete=True)
            return self.mongo.admin.command(command, check=False)["ok"]

        wait_for(has_moved, "a chunk to move")

    def kill_a_primary(self):
        shard = next(self.shards_to_hit)
        pid = self.primaries()[shard].admin.command("serverStatus")["pid"]
        self.assertIn(str(pid), [file.read_text() for file in CLUSTER.glob("shard*/pid")])
        os.kill(pid, signal.SIGKILL)
        self.wait_for_progress()
        script = Path(__file__).parents[2] / "scripts/cluster"
        subprocess.run([script, "start", CLUSTER], check=True, stdout=subprocess.DEVNULL)

    def stop_actors(self):
        for actor in self.actors:
            actor.stopping = True
            actor.client.process.send_signal(signal.SIGCONT)
        for actor in self.actors:
            actor.join()

    def test_nothing_is_lost(self):
        work = [self.transfer, self.transfer, self.count, self.take_name, self.audit]
        self.actors = [Actor(self.address, SEED * 10 + number, steps) for number, steps
                       in enumerate([work, work, work, [self.reshape, self.reshape, self.build]])]
        # First the one that has the catalog too.
        first = self.mongo.config.databases.find_one({"_id": self.name})["primary"]
        self.shards_to_hit = itertools.cycle([first, *{"shard0", "shard1"} - {first}])
        self.addCleanup(self.stop_actors)
        for actor in self.actors:
            actor.start()
        for fault in ROUNDS * [self.kill_clients, self.pause_clients, self.move_a_chunk,
                               self.kill_a_primary]:
            self.wait_for_progress()
            fault()
        self.wait_for_progress()
        self.stop_actors()
        self.assertEqual([actor.fault for actor in self.actors], [None] * 4)

        ledger = self.db.run("SELECT id, payer, payee, sum FROM ledger")
        made = {row[0] for row in ledger}
        self.assertEqual(made - self.in_doubt["transfers"], self.acknowledged["transfers"])
        balances = [1000] * ACCOUNTS
        for _, payer, payee, amount in ledger:
            balances[payer] -= amount
            balances[payee] += amount
        self.assertEqual(self.db.run("SELECT balance FROM accounts ORDER BY id"),
                         [[balance] for balance in balances])
        [[counted]] = self.db.run("SELECT n FROM counter")
        self.assertIn(counted - len(self.acknowledged["counts"]),
                      range(len(self.in_doubt["counts"]) + 1))
        self.audit(self.db, random.Random(SEED))
        self.assert_verifies()
        done, errors = (sum((getattr(actor, tally) for actor in self.actors), collections.Counter())
                        for tally in ("done", "errors"))
        self.assertEqual(len(done), 6, done)
        print(f"seed {SEED}: {dict(done)}; errors: {dict(errors)}", file=sys.stderr)
