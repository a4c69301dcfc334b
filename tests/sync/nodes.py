"""Real Solr and OpenSearch nodes from conda-forge's packages, on loopback."""

import http.client
import json
import os
import pwd
import shutil
import socket
import subprocess
import time
from urllib.parse import quote, urlencode

START_SECONDS = 300
JAVA_OPTIONS = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Node:
    """A target is a core or an index."""

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None

    def launch(self, command, **options):
        with (self.folder / "output").open("w") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
            )

    def wait(self):
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if self.is_ready():
                    return
            except (OSError, AssertionError):
                pass
            time.sleep(0.2)
        raise AssertionError("it did not start:\n" + (self.folder / "output").read_text()[-5000:])

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def call(self, method, path, body=None):
        server = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            text = body if body is None or isinstance(body, str) else json.dumps(body)
            headers = {"Content-Type": "application/json"}
            server.request(method, path, text and text.encode(), headers)
            answer = server.getresponse()
            text = answer.read()
        finally:
            server.close()
        assert answer.status in (200, 201), text
        return json.loads(text)


class Solr(Node):
    option = "--solr"

    def __init__(self, prefix, folder):
        super().__init__(folder)
        self.java = prefix / "lib/jvm/bin/java"
        self.install = prefix / "libexec/apache-solr"
        shutil.copy(self.install / "server/solr/solr.xml", folder)

    def start(self):
        properties = {
            "solr.host.bind": "127.0.0.1",
            "solr.port.listen": self.port,
            "solr.solr.home": self.folder,
            "solr.logs.dir": self.folder,
            "solr.install.dir": self.install,
            "java.io.tmpdir": self.folder,
        }
        self.launch(
            [self.java, *JAVA_OPTIONS.split(), *(f"-D{k}={v}" for k, v in properties.items()),
             "-jar", "start.jar", "--module=http"],
            cwd=self.install / "server",
        )

    def is_ready(self):
        cores = self.call("GET", "/solr/admin/cores?action=STATUS")["status"]
        return all(self.call("GET", f"/solr/{core}/select?q=*:*&rows=0") for core in cores)

    def url(self, target):
        return f"http://127.0.0.1:{self.port}/solr/{target}"

    def create(self, target, integer_field=None):
        defaults = self.install / "server/solr/configsets/_default/conf"
        shutil.copytree(defaults, self.folder / target / "conf")
        self.call("GET", f"/solr/admin/cores?action=CREATE&name={target}")
        if integer_field:
            field = {"name": integer_field, "type": "pint"}
            self.call("POST", f"/solr/{target}/schema", {"add-field": field})

    def drop(self, target):
        self.call("GET", f"/solr/admin/cores?action=UNLOAD&core={target}&deleteInstanceDir=true")

    def add(self, target, id):
        self.call("POST", f"/solr/{target}/update?commit=true", [{"id": id}])

    def delete(self, target, id):
        self.call("POST", f"/solr/{target}/update?commit=true", {"delete": [id]})

    def documents(self, target, query="*:*"):
        """By their ids."""
        parameters = urlencode({"q": query, "rows": 100_000})
        found = self.call("GET", f"/solr/{target}/select?{parameters}")["response"]["docs"]
        for document in found:
            del document["_version_"]
            document.pop("_root_", None)
        return {document.pop("id"): document for document in found}


class OpenSearch(Node):
    option = "--opensearch"

    def __init__(self, prefix, folder):
        super().__init__(folder)
        # A node writes into its home, and refuses to run as root. So it runs from a copy, which
        # the user nobody can reach wherever the prefix is.
        unneeded = shutil.ignore_patterns("ingest-geoip", "jmods", "src.zip", "*.a")
        shutil.copytree(prefix / "libexec/opensearch", folder / "node", ignore=unneeded)
        shutil.copytree(prefix / "lib", folder / "lib", symlinks=True, ignore=unneeded)
        (folder / "node/plugins").mkdir(exist_ok=True)
        self.account = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in [folder, *folder.rglob("*")]:
                os.lchown(path, nobody.pw_uid, nobody.pw_gid)

    def start(self):
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "http.max_content_length": "8mb",
            "transport.port": "0",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self.folder / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": JAVA_OPTIONS,
            "OPENSEARCH_TMPDIR": str(self.folder),
        }
        home = self.folder / "node"
        self.launch(
            [home / "bin/opensearch", *(f"-E{k}={v}" for k, v in settings.items())],
            cwd=home, env=environment, **self.account,
        )

    def is_ready(self):
        return self.call("GET", "/_cluster/health?wait_for_status=yellow")

    def url(self, target):
        return f"http://127.0.0.1:{self.port}/{target}"

    def create(self, target, integer_field=None):
        fields = {integer_field: {"type": "integer"}} if integer_field else {}
        self.call("PUT", f"/{target}", {"mappings": {"properties": fields}})

    def drop(self, target):
        self.call("DELETE", f"/{target}")

    def add(self, target, id):
        self.call("PUT", f"/{target}/_doc/{quote(id)}?refresh=true", {})

    def delete(self, target, id):
        self.call("DELETE", f"/{target}/_doc/{quote(id)}?refresh=true")

    def documents(self, target, query="*:*"):
        """By their ids."""
        parameters = urlencode({"q": query, "size": 10_000})
        hits = self.call("GET", f"/{target}/_search?{parameters}")["hits"]["hits"]
        return {hit["_id"]: hit["_source"] for hit in hits}
