"""No student vanishes from the marks."""

import io
import json
import os
import unittest
import zipfile

from checking import Checking
from kernel_texts import GRAY, lone
from program import run

TYPO = lone("oops")  # fails, and quickly


def zipped(files, **options):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class Submissions(Checking):
    def rows(self, *paths, status=3):
        done = run("check", *paths, "--json", cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.said = done.stderr
        rows = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(rows), len({row["file"] for row in rows}))
        return {row["file"]: row["cause"] or row["verdict"] for row in rows}

    def assert_rows(self, rows, expected):
        self.assertEqual(list(rows), list(expected))
        for name, pattern in expected.items():
            self.assertRegex(rows[name], pattern)

    def test_a_folder_and_its_zip_give_every_student_the_same_row(self):
        files = {"ada/gray.cu": '#include "../common/mine.cuh"\n' + lone(after="BODY"), "ada/.ipynb_checkpoints/gray-checkpoint.cu": TYPO,
                 "ada/pictures/in.png": "x", "ada/gray.cu.bak": TYPO, "bo/work.zip": zipped({"src/gray.cu": TYPO, "__MACOSX/src/._gray.cu": "x"}),
                 "common/mine.cuh": '#include "deeper.h"\n', "common/deeper.h": "#define BODY " + GRAY, "cy/gray.cu.txt": TYPO,
                 "di/report.pdf": "%PDF", "ed/gray.cpp": TYPO, "flo/work.rar": "Rar!", "gus/work.zip": "PK\3\4 cut short", "hal/.DS_Store": "x",
                 "ivy2_gray.cu": TYPO, "ivy10_gray.CU": TYPO, "marks.xlsx": "x"}
        expected = {"ada/gray.cu": "^pass$", "bo/work.zip/src/gray.cu": "^fail$", "cy/gray.cu.txt": "does not end in .cu",
                    "di": "no .cu file here, only report.pdf", "ed/gray.cpp": "does not end in .cu", "flo/work.rar": "only zip",
                    "gus/work.zip": "damaged", "hal": "empty", "ivy2_gray.cu": "^fail$", "ivy10_gray.CU": "^fail$"}
        for name, content in files.items():
            self.write("class/Homework 1/" + name, content)
        self.write("class.zip", zipped({"Homework 1/" + name: content for name, content in files.items()}, compression=zipfile.ZIP_DEFLATED))
        for top in ["class", "class.zip"]:
            self.assert_rows(self.rows(top), {f"{top}/Homework 1/{name}": pattern for name, pattern in expected.items()})
            self.assertRegex(self.said, "no row.*: common, marks.xlsx")

    def test_links_are_followed_once(self):
        self.write("class/zed/k.cu", TYPO)
        self.write("elsewhere/k.cu", TYPO)
        for name, target in [("alias", "zed"), ("bo", "../elsewhere"), ("bo_again", "../elsewhere"), ("cy", "gone"), ("zed/loop", ".."), ("up", "..")]:
            os.symlink(target, self.folder / "class" / name)
        self.assert_rows(self.rows("class"), {"class/bo/k.cu": "fail", "class/cy": "leads nowhere", "class/zed/k.cu": "fail"})
        self.assertEqual(self.said.count("no folder is searched twice"), 4)

    def test_sections_and_folders_named_one_by_one(self):
        for name in ["a/ada/k.cu", "a/bo/k.cu", "a/cy/notes.txt", "b/di/k.cu"]:
            self.write("class/" + name, TYPO if name.endswith(".cu") else "late")
        self.assertEqual(list(self.rows("class")), ["class/a/ada/k.cu", "class/a/bo/k.cu", "class/a/cy", "class/b/di/k.cu"])
        self.assertEqual(list(self.rows("class/a/ada", "class/a/cy")), ["class/a/ada/k.cu", "class/a/cy"])

    def test_a_teachers_file_or_a_lone_kernel_hides_nobody(self):
        for name in ["index.html", "HW/starter.cu", "HW/ada/k.cu", "HW/bo/k.cu.txt", "HW/cy/r.pdf", "HW/di/v1/k.cu", "HW/di/v2/k.cu", "HW/di/build/x"]:
            self.write("wrapped/" + name, TYPO if ".cu" in name else "x")
        self.assertEqual([name.removeprefix("wrapped/HW/") for name in self.rows("wrapped")],
                         ["ada/k.cu", "bo/k.cu.txt", "cy", "di/v1/k.cu", "di/v2/k.cu", "starter.cu"])
        for name in ["a/ada/k.cu", "a/bo/r.pdf", "b/cy/r.pdf", "solution.cu"]:
            self.write("sparse/" + name, TYPO if ".cu" in name else "x")
        self.assertEqual(list(self.rows("sparse")), ["sparse/a/ada/k.cu", "sparse/a/bo", "sparse/b", "sparse/solution.cu"])

    def test_exports_that_put_the_student_into_each_name(self):
        exports = {"canvas": (["ada_1_11_gray.cu", "bo_2_12_gray.pdf", "bo_LATE_3_13_gray.cuh"], ["ada_1_14_notes.pdf"]),
                   "blackboard": (["HW_ada_attempt_1_gray.cu", "HW_bo_attempt_1.txt"], ["HW_ada_attempt_1.txt", "HW_bo_attempt_1_shot.png"]),
                   "moodle": (["Ada_1_assignsubmission_file/k.cu", "Bo_2_assignsubmission_onlinetext"], ["Ada_1_assignsubmission_onlinetext/t.html"])}
        for export, (with_row, without) in exports.items():
            for name in with_row + without:
                self.write(f"{export}/{name}" + ("" if "." in name else "/t.html"), TYPO if name.endswith(".cu") else "x")
            self.assertEqual(list(self.rows(export)), [f"{export}/{name}" for name in with_row])

    def test_one_students_project_has_one_row(self):
        self.write("mine/k.cu", TYPO)
        self.write("mine/pictures/in.png", "x")
        self.assertEqual(list(self.rows("mine", status=1)), ["mine/k.cu"])

    @unittest.skipIf(os.geteuid() == 0, "root can read anything")
    def test_what_cannot_be_read_has_a_row(self):
        self.write("class/ada/k.cu", TYPO).chmod(0)
        locked = self.write("class/bo/k.cu", TYPO).parent
        locked.chmod(0)
        self.addCleanup(locked.chmod, 0o700)
        self.assert_rows(self.rows("class"), {"class/ada/k.cu": "Permission denied", "class/bo": "Permission denied"})

    def test_a_bad_entry_costs_its_own_row(self):
        data = zipped({"../../out.cu": TYPO, "ada\\k.cu": TYPO, "big.cu": " " * 5_000_000, "bo/k.cu": "// to be damaged"})
        self.write("c.zip", data.replace(b"to be damaged", b"is  now  bad!"))
        self.assert_rows(self.rows("c.zip"), {"c.zip/(parent)/(parent)/out.cu": "fail", "c.zip/ada/k.cu": "fail", "c.zip/big.cu": "too large",
                                              "c.zip/bo/k.cu": "damaged"})

    def test_a_zip_past_a_limit_is_refused_with_the_limit(self):
        nested = zipped({"k.cu": TYPO})
        for _ in range(3):
            nested = zipped({"in.zip": nested})
        self.write("deep.zip", nested)
        self.write("many.zip", zipped({f"{n}.cu": "" for n in range(50_001)}))
        self.write("large.zip", zipped({f"{n}.cu": bytes(1_000_000) for n in range(501)}, compression=zipfile.ZIP_DEFLATED, compresslevel=1))
        self.assert_rows(self.rows("deep.zip", "many.zip", "large.zip"),
                         {"deep.zip/in.zip/in.zip/in.zip": "too deep", "many.zip": "over 50,000", "large.zip": "over 500"})


if __name__ == "__main__":
    unittest.main()
