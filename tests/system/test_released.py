"""What programs and kernels written against a release rely on."""

import json
import unittest

from checking import Checking
from kernel_texts import lone
from program import ROOT, run

FIXTURES = ROOT / "tests" / "fixtures"


def fields_of(value, path=""):
    """Yields each field's path, such as "variants[].name", with its JSON type."""
    if isinstance(value, list):
        for item in value:
            yield from fields_of(item, path + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields_of(item, f"{path}.{key}".lstrip("."))
    else:
        yield path, {bool: "flag", str: "text", int: "number", float: "number"}.get(type(value), "null")


class Released(Checking):
    def test_json_fields_keep_their_names_and_types(self):
        self.write("wrong.cu", lone("out[i + 1] = in[i];"))
        released = json.loads((FIXTURES / "json-fields-1.json").read_text())
        for command, fields in released.items():
            with self.subTest(command):
                done = run(*command.split(), "--json", cwd=self.folder)
                self.assertTrue(done.stdout, done.stderr)
                found = set(fields_of(json.loads(done.stdout)))
                # A field that is null without a GPU may hold anything with one.
                found |= {(path.rsplit(".", up)[0].removesuffix("[]"), "null") for path, _ in found for up in range(3)}
                self.assertEqual([field for field in fields.items() if field not in found], [])

    def test_copies_of_released_rungs_pass(self):
        rungs = sorted((FIXTURES / "rungs-1").glob("*.txt"))
        self.assertEqual(len(rungs), 4)
        for rung in rungs:
            with self.subTest(rung.stem):
                self.assertIn('#include "core/ops/', rung.read_text())
                copy = self.write(f"{rung.stem}.cu", rung.read_text())
                self.assertEqual(self.check(copy, "--op", rung.stem, status=0)[rung.stem]["form"], "rung")


if __name__ == "__main__":
    unittest.main()
