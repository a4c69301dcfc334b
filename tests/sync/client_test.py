"""How `sync` meets a server's failures, TLS and passwords, on a small stand-in for OpenSearch."""

import base64
import http.server
import json
import os
import signal
import ssl
import subprocess
import threading
import unittest

from program import ProgramTest

os.environ["no_proxy"] = "127.0.0.1"
SECRET = "s3cret: é"


class Index(http.server.BaseHTTPRequestHandler):
    """Each of its server's `faults` spoils one _bulk request."""

    def log_message(self, *_):
        pass

    def answer(self, status, body):
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def handle_request(self):
        state = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        given = self.headers.get("Authorization")
        if given != state.authorization:
            self.answer(401, {"error": f"wrong: {given}"})
        elif self.path == "/t/_bulk":
            self.bulk(iter(body.splitlines()), state.faults.pop(0) if state.faults else None)
        elif self.command == "GET":
            self.answer(200, {"t": {"mappings": state.mappings}})
        else:
            if self.path == "/t/_mapping":
                state.mappings = json.loads(body)
            self.answer(200, {"_shards": {"failed": 0}, "count": len(state.documents)})

    do_GET = do_PUT = do_POST = handle_request

    def bulk(self, lines, fault):
        if fault == "hang":
            self.server.is_hanging.set()
            self.rfile.read()
        elif isinstance(fault, int):
            self.answer(fault, {"error": {"reason": "not now"}})
        elif fault != "hang up":
            items = []
            for line in lines:
                id, document = json.loads(line)["index"]["_id"], json.loads(next(lines))
                if fault == "busy item" and not items:
                    items.append({"index": {"status": 429, "error": {"reason": "queue is full"}}})
                else:
                    self.server.documents[id] = document["v"]
                    items.append({"index": {"status": 200}})
            self.answer(200, {"items": items})


class Client(ProgramTest):
    def setUp(self):
        super().setUp()
        self.sql(
            "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR) CHANGE_FEED=true;"
            "INSERT INTO t VALUES (1, 'old'), (2, 'old')"
        )

    def listen(self, tls=None):
        """Returns the words of a sync to it."""
        self.index = server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Index)
        server.mappings, server.documents, server.faults = {}, {}, []
        server.authorization, server.is_hanging = None, threading.Event()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        return "sync", "db", "t", "--opensearch", url

    def test_retries_what_may_pass(self):
        sync = self.listen()
        self.index.faults = [503, "hang up", "busy item"]
        told = self.expect(0, *sync).stderr
        for part in "not now; trying again in 0.25 s", "in 0.5 s", "queue is full":
            self.assertIn(part, told)
        self.assertEqual(self.index.documents, {"1": "old", "2": "old"})

    def test_splits_a_request_that_is_too_large(self):
        sync = self.listen()
        self.index.faults = [413]
        self.assertIn("sent 2 rows", self.succeeds(*sync))

    def test_the_position_waits_for_the_server(self):
        sync = self.listen()
        self.succeeds(*sync)
        self.sql("UPDATE t SET v = 'new'")
        self.index.faults = [503, 403, "hang", "hang"]
        self.fails(*sync, "--retry-limit", "0", saying=["503", "gave up"])
        self.fails(*sync, saying="403")
        for ending in signal.SIGKILL, signal.SIGTERM:
            self.index.is_hanging.clear()
            process = self.start(*sync)
            self.assertTrue(self.index.is_hanging.wait(60))
            process.send_signal(ending)
            self.assertEqual(process.wait(), -ending)
        self.assertIn("lag 1 batch", self.succeeds(*sync, "--status"))
        self.assertIn("lag 0 batches", self.succeeds(*sync))
        self.assertEqual(self.index.documents, {"1": "new", "2": "new"})

    def test_follows_a_served_store_alone(self):
        sync = self.listen()
        self.assertIn("not being served", self.expect(0, *sync, "--follow").stderr)
        self.serve()
        follower = self.start(*sync, "--follow")
        self.assertIn(b"sent 0 rows", follower.stderr.readline())
        self.fails(*sync, saying="another sync")
        self.index.faults = [503]
        self.sql("INSERT INTO t VALUES (3, 'new')")
        self.assertIn(b"trying again", follower.stderr.readline())
        follower.terminate()
        self.assertEqual(follower.wait(), 0)
        self.sql("ALTER TABLE t SET CHANGE_FEED=false")
        self.assertIn("sent 3 rows", self.succeeds(*sync))
        self.fails(*sync, "--follow", saying="CHANGE_FEED=true")

    def test_tls_and_a_password(self):
        subprocess.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key "
            "-out ca -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(),
            cwd=self.folder, check=True, capture_output=True,
        )
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "ca", self.folder / "key")
        sync = self.listen(tls)
        self.index.authorization = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()
        login = "--password-file", self.write("password", SECRET + "\r\n"), "--user"
        self.fails(*sync, *login, "ann", saying="certificate")
        told = self.fails(*sync, "--ca-file", "ca", *login, "bob", saying="401").stderr
        self.assertNotIn("Basic", told)
        self.assertIn("sent 2 rows", self.succeeds(*sync, "--ca-file", "ca", *login, "ann"))

    def test_wrong_usage_repeats_no_secret(self):
        *sync, url = self.listen()
        with_secret = url.replace("//", "//ann:s3cret@")
        for words, saying in [
            ([with_secret], "--password-file"),
            ([with_secret.removeprefix("http://")], "http://"),
            ([url + "/t?key=s3cret"], "http://"),
            ([url, "--user", "ann"], "together"),
            ([url, "--solr", url], "either"),
        ]:
            self.assertNotIn("s3cret", self.fails(*sync, *words, saying=saying, status=2).stderr)
        self.fails(*sync, url, "--rejects", "missing/rejects", saying="missing/rejects")
        self.fails("sync", "db", "other", "--opensearch", url, saying="no table named other")


if __name__ == "__main__":
    unittest.main()
