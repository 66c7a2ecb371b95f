import csv
import io
import os
import resource
import signal
import struct
import unittest
import zlib

from PIL import Image, ImageChops, ImageStat

from picture_files import all_cases, bmp, encoded, scene
from program import SHARED, InFolder, run

COPY = ["--op", "copy", "--backend", "cpu", "--repeat", "1"]


class Pictures(InFolder):
    def assert_close(self, path, expected, tolerance):
        got = Image.open(io.BytesIO(path.read_bytes())).convert("RGBA")
        self.assertEqual(got.size, expected.size)
        self.assertLessEqual(sum(ImageStat.Stat(ImageChops.difference(got, expected.convert("RGBA"))).mean) / 4, tolerance)

    def assert_opens(self, path, expected, tolerance=0):
        done = run("run", path, *COPY, "-o", self.folder / "out.png")
        self.assertEqual((done.returncode, "" if "only its first frame is used" in done.stderr else done.stderr), (0, ""))
        self.assert_close(self.folder / "out.png", expected, tolerance)

    def assert_not_opened(self, path, pattern):
        self.assert_refused(["run", path, *COPY, "-o", self.folder / "refused.png"], pattern)
        self.assertFalse((self.folder / "refused.png").exists())

    def file(self, data, name="picture.dat"):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def test_every_kind_opens_whatever_its_name(self):
        for case in all_cases():
            with self.subTest(case.name):
                self.assert_opens(self.file(case.data), case.expected, case.tolerance)

    def test_every_kind_is_refused_when_cut_short(self):
        for case in all_cases():
            # The first page of this one is whole.
            if len(case.data) > 60 and case.name != "frames.tiff":
                with self.subTest(case.name):
                    self.assert_not_opened(self.file(case.data[:len(case.data) * 7 // 10]), "truncated")

    def test_damage_is_not_passed_off_as_a_picture(self):
        png = bytearray(encoded(scene(), "PNG", compress_level=0))
        png[200] ^= 1
        self.assert_not_opened(self.file(png), "checksum")
        jpeg = encoded(Image.effect_noise((200, 200), 60), "JPEG")
        half = len(jpeg) // 2
        self.assert_not_opened(self.file(jpeg[:half] + jpeg[-2:]), "damaged or incomplete")
        self.assert_not_opened(self.file(jpeg[:half] + bytes(4 * half)), "truncated")
        grain = Image.effect_noise((200, 200), 60)
        for kind in ["GIF", "WEBP"]:
            whole = encoded(grain, kind)
            self.assert_not_opened(self.file(whole[:len(whole) // 2].ljust(len(whole), b"\0")), "truncated")
        tiff = encoded(grain, "TIFF", compression="jpeg")
        self.assert_not_opened(self.file(tiff[:2000] + b"\xff\xd9" + tiff[2002:]), "truncated")
        scans = encoded(grain, "JPEG", progressive=True).split(b"\xff\xda")
        self.assert_not_opened(self.file(b"\xff\xda".join(scans[:2]) + b"\xff\xd9"), "truncated")
        self.assert_not_opened(self.file(b"P2 1 1 15 16 "), "above its maxval")

    def test_a_flat_webp_is_not_taken_for_an_unfinished_download(self):
        flat = Image.new("RGB", (3000, 3000), (128, 128, 128))
        self.assert_opens(self.file(encoded(flat, "WEBP")), flat, 1)

    def test_what_is_no_picture_is_named(self):
        for data, pattern in [(b"", "empty"), (b"\xef\xbb\xbf\n<!DOCTYPE HTML><svg>", "web page"), ("<html><p>".encode("utf-16"), "web page"),
                              (b'<?xml version="1.0"?><svg><title/></svg>', "an SVG"), (b"%PDF-1.7", "a PDF"),
                              (b"PK\3\4" + bytes(40), "ZIP"), (b"\0\0\0\x14ftypisom" + bytes(40), "video"),
                              (b"Dear all, here is the picture", "text"), (bytes(5000), "zeros"),
                              (encoded(scene(), "TIFF", tiffinfo={50706: b"\1\4\0\0"}), "camera raw")]:
            with self.subTest(pattern):
                self.assert_not_opened(self.file(data, "photo.jpg"), pattern)
        os.mkfifo(self.folder / "pipe")
        self.assert_not_opened(self.folder / "pipe", "pipe")

    @unittest.skipIf(os.geteuid() == 0, "root reads everything")
    def test_an_unreadable_file(self):
        self.file(encoded(scene(), "PNG")).chmod(0)
        self.assert_not_opened(self.folder / "picture.dat", "permission denied")

    def test_too_large_is_refused_from_the_header(self):
        header = b"IHDR" + struct.pack(">IIBBBBB", 40_000, 40_000, 8, 2, 0, 0, 0)
        jpeg = encoded(scene(), "JPEG").replace(struct.pack(">HH", 22, 37), struct.pack(">HH", 65_535, 65_535))
        for data in [b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)), jpeg,
                     bmp((70_000, 1), 24, 0, b"", b""), b"P6 99999999999999999999 5 255\n", b"GIF89a\xff\xff\xff\xff\0\0\0"]:
            path = self.file(data)
            self.assert_not_opened(path, "too large.*268 megapixels")
            os.truncate(path, 20 << 30)  # sparse: reading it all would not fit in memory
            self.assert_not_opened(path, "too large")

    def test_saves_each_format(self):
        for mode in ["RGB", "RGBA"]:
            source = self.file(encoded(scene(mode), "PNG"))
            on_white = Image.alpha_composite(Image.new("RGBA", (37, 22), "white"), scene(mode).convert("RGBA"))
            for name, expected, tolerance in [("a.PNG", scene(mode), 0), ("a.bmp", scene(mode), 0), ("a.ppm", on_white, 0.1), ("a.jpeg", on_white, 2)]:
                with self.subTest(mode + name):
                    self.assertEqual(run("run", source, *COPY, "-o", self.folder / name).returncode, 0)
                    self.assert_close(self.folder / name, expected, tolerance)
        self.assert_refused(["run", source, "-o", self.folder / "a.gif"], r"\.png, \.jpg")

    def test_never_overwrites_the_input(self):
        data = encoded(scene(), "PNG")
        source = self.file(data, "in.png")
        (self.folder / "soft.png").symlink_to(source)
        os.link(source, self.folder / "hard.png")
        for name in ["in.png", "./in.png", "soft.png", "hard.png"]:
            self.assert_refused(["run", source, "-o", f"{self.folder}/{name}"], "overwrite the input")
        self.assertEqual(source.read_bytes(), data)

    def test_a_failed_save_leaves_the_old_file_and_nothing_else(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        for name in ["old.png", "old.jpg", "old.bmp", "old.ppm"]:
            old = self.file(b"old", name)
            done = run("run", "--size", "640x360", *COPY, "-o", old, preexec_fn=fill_disk)
            self.assertEqual((done.returncode, old.read_bytes(), os.listdir(self.folder)), (2, b"old", [name]), done.stderr)
            old.unlink()

    @unittest.skipUnless((SHARED / "images").exists(), "no shared picture set")
    def test_the_shared_set(self):
        root = SHARED / "images"
        rows = csv.DictReader((root / "manifest.tsv").read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        for row in rows:
            with self.subTest(row["file"]):
                if row["outcome"] == "refuse":
                    self.assert_not_opened(root / row["file"], "(" + row["expected"] + ")")
                else:
                    expected = Image.open(io.BytesIO((root / row["expected"]).read_bytes()))
                    self.assert_opens(root / row["file"], expected, float(row["max_mean_error"]))


if __name__ == "__main__":
    unittest.main()
