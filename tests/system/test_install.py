import json
import re
import subprocess
import unittest

from program import BIN, ROOT, InFolder, run


@unittest.skipUnless((BIN / "cmake_install.cmake").exists(), "needs the build folder")
class Install(InFolder):
    def test_it_runs_from_anywhere_and_brings_its_papers(self):
        subprocess.run(["cmake", "--install", BIN, "--prefix", self.folder], check=True, capture_output=True)
        done = subprocess.run([self.folder / "bin" / "warpglass", "run", "--size", "64x64", "--json"], cwd="/", env={}, check=True,
                              capture_output=True)
        self.assertTrue(json.loads(done.stdout)["correct"])
        for path in ["applications/warpglass.desktop", "icons/hicolor/scalable/apps/warpglass.svg", "man/man1/warpglass.1", "mime/packages/warpglass.xml",
                     "doc/warpglass/licences/fonts-inter", "warpglass/lessons/7-traps.lesson"]:
            self.assertTrue((self.folder / "share" / path).exists(), path)

    def test_the_manual_page_names_every_command(self):
        commands = re.findall(r"^  (\w+) ", run("--help").stdout.split("Subcommands:")[1], re.MULTILINE)
        self.assertGreater(len(commands), 10)
        for command in commands:
            self.assertRegex((ROOT / "packaging" / "warpglass.1").read_text(), rf"\n\.BR? .*\b{command}\b")


if __name__ == "__main__":
    unittest.main()
