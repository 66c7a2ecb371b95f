"""Choosing and downloading a CUDA compiler, with stand-ins for nvcc, g++, pip and nvidia-smi."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from unittest import mock

from driver import WithWindow
from kernel_texts import lone
from program import BIN, ROOT, run, run_json

TOOLS = "awk bash cat chmod cksum cp cut dirname du flock grep head ln mkdir mktemp realpath rm sed setsid sleep sort stat tail touch tr uname".split()
# It refuses a g++ that is too new in nvcc's own words.
NVCC = """case $1 in
  --version) echo "Cuda compilation tools, release {version}, V{version}.1" ;;
  --list-gpu-arch) printf 'compute_%s\\n' {architectures} ;;
  *) if (($($2 -dumpversion) > {newest_gcc})); then
       echo 'host_config.h:1:2: error: #error -- unsupported GNU version! gcc versions later than {newest_gcc} are not supported!'; exit 1
     fi
     {fault}
     echo program >"${{@: -1}}" ;;
esac"""


def nvcc(version, newest_gcc=15, fault=""):
    return NVCC.format(version=version, newest_gcc=newest_gcc, fault=fault, architectures="75 86 90 120" if version >= "13" else "50 61 75 86 90")


class Choosing(WithWindow):
    def setUp(self):
        super().setUp()
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.cache = self.folder / "cache" / "warpglass"
        self.env = {"PATH": str(self.bin), "XDG_CACHE_HOME": str(self.cache.parent)}
        self.program("g++", "echo 14")
        self.program("getconf", "echo glibc 2.41")

    def program(self, name, text):
        (self.bin / name).write_text(f"#!/bin/bash\n{text}\n")
        (self.bin / name).chmod(0o755)

    def gpus(self, *rows):
        self.program("nvidia-smi", "\n".join(f"echo {row}" for row in rows))

    def pip(self, before=""):
        """It installs an nvcc of the version that is asked for."""
        self.program("wheel-nvcc", nvcc("13.V"))
        self.program("python3", f"""[[ $3 != --version ]] || exit 0
            mkdir -p "$5/nvidia/cu13/bin"; wanted=${{@: -1}}; minor=${{wanted#*==13.}}
            sed "s/13.V/13.${{minor%.*}}/g" {self.bin}/wheel-nvcc >"$5/nvidia/cu13/bin/nvcc"; chmod +x "$5/nvidia/cu13/bin/nvcc"; {before}""")

    def command(self, action):
        # The toolkit of the computer that runs the tests is kept out of it.
        script = (ROOT / "scripts" / "lib" / "toolkit.sh").read_text().replace("/usr/local/cuda", "/none").replace("/opt/cuda", "/none")
        return ["/bin/bash", "-euo", "pipefail", "-c", script.replace("/usr/bin/python3", "/none") + f"\ntoolkit_main {action} '' '' ''"]

    def choose(self, action="find", **env):
        done = subprocess.run(self.command(action), env=self.env | env, capture_output=True, text=True, check=True)
        self.said = done.stderr
        found = dict(line.split("=", 1) for line in done.stdout.splitlines())
        return found["version"], os.path.basename(found["host_cxx"])

    def test_an_older_compiler_is_tried_and_the_users_choice_comes_first(self):
        self.program("nvcc", nvcc("12.4", newest_gcc=13))
        self.assertEqual(self.choose(), ("", ""))
        self.assertRegex(self.said, r"passing over .*nvcc with .*g\+\+: unsupported GNU version")
        for major in [12, 13]:
            self.program(f"g++-{major}", f"echo {major}")
        self.assertEqual(self.choose(), ("12.4", "g++-13"))
        self.assertEqual(self.choose(CUDAHOSTCXX="g++-12"), ("12.4", "g++-12"))

    def test_what_cannot_work_is_passed_over_for_the_wheels(self):
        self.pip()
        for text, reason in [(nvcc("11.8"), "needs 12.0"), (nvcc("12.9", fault="echo 'm.h(79): error: cospi clashes'; exit 1"), "cospi"),
                             ("exit 1", "does not start")]:
            self.program("nvcc", text)
            self.assertEqual(self.choose(), ("", ""))
            self.assertFalse(list(self.cache.glob("cuda-*")), "downloaded unasked")
            self.assertEqual(self.choose("download"), ("13.0", "g++"))
            self.assertIn(reason, self.said)
            self.assertEqual(self.choose(), ("13.0", "g++"))
            shutil.rmtree(self.cache)

    def test_the_version_follows_the_driver_the_gpus_and_glibc(self):
        self.pip()
        self.program("conda-nvcc", nvcc("12.9"))
        self.program("micromamba", f'[[ $* == *cuda-version=12.9 ]] && mkdir -p "$5/bin" && cp {self.bin}/conda-nvcc "$5/bin/nvcc"')
        for glibc, gpus, version in [("2.41", ["580.1, 8.6"], "13.0"), ("2.43", ["580.1, 8.6"], "13.2"), ("2.41", ["550.1, 8.6"], "12.9"),
                                     ("2.43", ["580.1, 6.1"], "12.9"), ("2.41", ["580.1, 8.6", "580.1, 6.1"], "12.9"), ("2.36", ["470.1, 8.6"], "13.0")]:
            self.program("getconf", "echo glibc " + glibc)
            self.gpus(*gpus)
            self.assertEqual(self.choose("download")[0], version, (glibc, gpus, self.said))
            shutil.rmtree(self.cache)

    def test_a_toolkit_that_does_part_of_the_job_is_the_last_resort(self):
        self.gpus("550.1, 8.6")
        self.program("nvcc", nvcc("12.4"))
        self.assertEqual(self.choose("download")[0], "12.4")
        self.assertRegex(self.said, "(?s)takes 12.8.*wheels have no nvcc.*passing over conda-forge")
        self.program("nvcc", nvcc("13.0"))
        self.assertEqual(self.choose("download")[0], "")
        self.assertIn("driver runs only CUDA 12", self.said)

    def test_a_download_that_fails_or_is_interrupted_leaves_nothing(self):
        self.pip("echo no network; exit 1")
        self.assertEqual(self.choose("download")[0], "")
        self.assertIn("no network", self.said)
        self.assertEqual(list(self.cache.glob("cuda-*")), [])
        self.pip("sleep 600")
        for interrupt in [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGTERM), lambda pid: os.kill(pid, signal.SIGKILL)]:
            with subprocess.Popen(self.command("download"), env=self.env, start_new_session=True, stderr=subprocess.PIPE) as script:
                while not list(self.cache.glob("*/nvidia")):
                    self.assertIsNone(script.poll())
                    time.sleep(0.02)
                interrupt(script.pid)
                script.communicate()
            self.assertEqual(list(self.cache.glob("cuda-*")), [])


class WithoutCompiler(WithWindow):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, CUDACXX="none"))

    def test_kernels_still_get_true_verdicts(self):
        texts = {"right": lone(), "typo": lone("__syncthread();"), "unknown": lone("__prof_trigger(1);"),
                 "shared": lone("__shared__ volatile int s[12289]; s[threadIdx.y * 16 + threadIdx.x] = 1;"),
                 "constant": lone(top="__constant__ int t[9000];\n__constant__ int u[9000];\n")}
        for name, text in texts.items():
            (self.folder / f"{name}.cu").write_text(text)
        rows = [json.loads(line) for line in run("check", *[self.folder / f"{name}.cu" for name in texts], "--json").stdout.splitlines()]
        self.assertEqual([row["verdict"] for row in rows], ["pass", "fail", "unchecked", "fail", "fail"], rows)
        self.assertIn("warpglass setup", rows[0]["notes"][0])

    def test_info_and_setup_say_so(self):
        self.assertIsNone(run_json("info")["compiler"]["nvcc"])
        self.assertIn("warpglass setup", run("info").stdout)
        done = run("setup")
        self.assertEqual(done.returncode, 3)
        self.assertIn("CUDACXX is none", done.stderr)

    def test_the_window_offers_a_download_once(self):
        (self.folder / "k.cu").write_text(lone())
        window = self.start("k.cu", "--size", "64x40")
        window.see("There is no CUDA compiler here")
        window.click("Download it")
        window.see("No CUDA compiler could be set up")
        window.click("Run")
        window.see("passes")
        self.assertNotIn("Download it", window.words())


class WithCompiler(unittest.TestCase):
    def test_info_and_setup_name_the_compiler_that_built_the_program(self):
        cache = BIN / "CMakeCache.txt"
        if not cache.exists() or "WARPGLASS_CUDA:BOOL=ON" not in cache.read_text():
            self.skipTest("needs a build with CUDA")
        compiler = run_json("info")["compiler"]
        self.assertIn(f"={compiler['nvcc']}\n", cache.read_text())
        self.assertEqual(run_json("setup")["compiler"], compiler)


if __name__ == "__main__":
    unittest.main()
