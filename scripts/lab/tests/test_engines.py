"""A game that hosts online through the C library or the C# package, for a friend with no UDP."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from lab import HERE, LINUX, in_lab, on
from relay import ADDRESS, Relay

ROOT = HERE.parent.parent
BUILT = Path(LINUX[0]).parent
CHECKS = ROOT / "target/dotnet/bin/Checks/release_netstandard2.1/Checks.dll"


@unittest.skipUnless((BUILT / "libtidehost_c.so").exists(), "the C library is not built")
class Engines(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder, self.program = folder.name, f"{folder.name}/online"

    def meet(self, *hosting):
        source = [f"-I{ROOT}/client/c/include", ROOT / "client/c/tests/online.c"]
        subprocess.run(
            ["cc", *source, f"-L{BUILT}", "-ltidehost_c", "-o", self.program], check=True
        )
        os.environ["LD_LIBRARY_PATH"] = str(BUILT)
        Relay()
        command = on("a", *hosting, f"https://{ADDRESS}", self.folder)
        host = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        joining = on("b", self.program, "join", host.stdout.readline().strip())
        self.assertEqual(subprocess.check_output(joining, text=True, timeout=60), "relayed\n")
        self.assertEqual(host.wait(60), 0)

    @in_lab("cone", "no-udp")
    def test_c(self):
        self.meet(self.program, "host")

    @unittest.skipUnless(CHECKS.exists(), ".ci/parts/50-engines.sh builds the C# checks")
    @in_lab("cone", "no-udp")
    def test_csharp(self):
        self.meet(f"{ROOT}/target/mono/bin/mono", str(CHECKS), "online")
