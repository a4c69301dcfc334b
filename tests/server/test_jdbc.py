import subprocess
import unittest
from pathlib import Path
from urllib.parse import quote

from served import EVERY_TYPE, PASSWORD, PATIENCE_SECONDS, ServedTest


class Jdbc(ServedTest):
    def test_the_driver(self):
        self.serve_tcp()
        self.fill()
        url = f"jdbc:postgresql://127.0.0.1:{self.port}/db?user=tester&password={quote(PASSWORD)}"
        done = subprocess.run(
            ["java", "-XX:TieredStopAtLevel=1", "-Duser.timezone=Asia/Kolkata", "-cp",
             "/usr/share/java/postgresql.jar", Path(__file__).with_name("JdbcCheck.java"), url,
             EVERY_TYPE],
            capture_output=True, encoding="utf-8", timeout=2 * PATIENCE_SECONDS,
        )
        self.assertEqual((done.returncode, done.stdout), (0, "passed\n"), done.stderr)


if __name__ == "__main__":
    unittest.main()
