"""The array operations in the window."""

import unittest

import numpy as np
import scipy.io
import scipy.sparse
from driver import WithWindow
from program import run_json


class ArrayWindow(WithWindow):
    def test_pointing_at_a_product_names_its_row_column_and_tiles(self):
        window = self.start("--op", "matmul", "--variant", "tiled", "--set", "n=64")
        window.settle(correct=True)
        before = window.screenshot("Array a")
        window.hover("Array out", 40.5 / 64, 10.5 / 64)
        self.assertIn("Its block: 32 × 32 cells, in tiles 32 deep.", window.see("Row 10 × column 40."))
        after = window.screenshot("Array a")
        shaded, lit = [(after.width // 4, int(after.height * share)) for share in (0.8, 0.35)]
        self.assertLess(sum(after.getpixel(shaded)), sum(before.getpixel(shaded)))
        self.assertEqual(after.getpixel(lit), before.getpixel(lit))

    def test_files_become_inputs_and_the_output_is_saved(self):
        a = np.arange(6.0).reshape(2, 3) + 1234
        for name, array in [("a", a), ("b", np.ones((3, 2))), ("other", np.ones((4, 5))), ("whole", np.ones((2, 2), int))]:
            np.save(self.folder / name, array)
        window = self.start("--op", "matmul", "--set", "n=8")
        window.settle()
        window.open(self.folder / "a.npy")
        window.settle(shape=[2, 8])
        window.open(self.folder / "b.npy")
        window.settle(cells=[3705, 3705, 3714, 3714])
        window.see("1239")
        window.open(self.folder / "whole.npy")
        window.see("holds int64")
        window.key("ctrl+s")
        window.box("Path")
        window.type(self.folder / "product.npy")
        window.see("Saved")
        np.testing.assert_array_equal(np.load(self.folder / "product.npy"), a @ np.ones((3, 2)))
        window.open(self.folder / "other.npy")
        window.see("only a is from a file now")
        window.settle(shape=[4, 8])
        window.click("Close")
        window.settle(shape=[8, 8])

    def test_a_matrix_market_file_chooses_spmv(self):
        scipy.io.mmwrite(self.folder / "m.mtx", scipy.sparse.eye(4, 9) + scipy.sparse.eye(4, 9, 2))
        window = self.start("--size", "64x64")
        window.open(self.folder / "m.mtx")
        window.settle(op="spmv", shape=[4], correct=True)
        window.hover("Array out", 0.6, 0.5)
        window.see("Row 2 of a has 2 entries")

    def test_heat_melts_until_it_is_paused(self):
        window = self.start("--op", "heat", "--size", "320x180", "--set", "steps=1")
        window.wait(lambda state: any(word[0].startswith("melting, step 1") and word[0][16] != " " for word in state["words"]))
        melted = np.asarray(window.screenshot("Array out"), float)
        window.click("Pause")
        window.see("after 1 step")
        sharp = np.asarray(window.screenshot("Array out"), float)
        self.assertLess(np.abs(np.diff(melted, axis=0)).max(), np.abs(np.diff(sharp, axis=0)).max())

    def test_every_view_works_on_every_array_operation(self):
        for op in [op["name"] for op in run_json("list")["ops"] if op["inputs"]]:
            with self.subTest(op):
                window = self.start("--op", op, "--size", "90x60", "--set", "steps=3" if op == "heat" else "n=70", "--tab", "inspect")
                window.see("Blue: its block")
                window.click("Replay")
                window.box("Replay picture")
                window.click("Why")
                window.see("Occupancy")
                window.close()


if __name__ == "__main__":
    unittest.main()
