"""Colour profiles, HDR, dark 16-bit pictures, JPEG XL and OpenEXR."""

import struct
import unittest
import zlib

import numpy as np
from PIL import Image, ImageCms

from clips import ffmpeg
from program import SHARED, InFolder, run

P3_RED = (234, 51, 35)


def p3_profile():
    """sRGB's profile, with the primaries of Display P3."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in {b"rXYZ": (0.5151, 0.2412, -0.0011), b"gXYZ": (0.292, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(each * 65536) for each in xyz))
    return bytes(profile)


def pq(nits):
    power = (nits / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


class Colours(InFolder):
    def opened(self, path, *flags):
        done = run("run", path, "--op", "copy", "--backend", "cpu", *flags, "-o", self.folder / "out.png")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.said = done.stderr
        return np.array(Image.open(self.folder / "out.png")).astype(int)

    def gray_png(self, levels, transfer):
        path = self.folder / "hdr.png"
        Image.fromarray((np.array([levels] * 2) * 65535).round().astype(np.uint16)).save(path)
        chunk = b"cICP" + bytes([9, transfer, 0, 1])
        data = path.read_bytes()
        path.write_bytes(data[:33] + struct.pack(">I", 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:])
        return self.opened(path)[0, :, 1]

    def test_display_p3_in_each_format(self):
        for name in ("a.jpg", "a.png", "a.tif", "a.webp"):
            with self.subTest(name):
                Image.new("RGB", (16, 16), P3_RED).save(self.folder / name, icc_profile=p3_profile(), lossless=True)
                np.testing.assert_allclose(self.opened(self.folder / name)[8, 8, :3], (255, 0, 0), atol=6)
                np.testing.assert_allclose(self.opened(self.folder / name, "--raw-colours")[8, 8, :3], P3_RED, atol=1)

    def test_srgb_keeps_every_value_and_a_conversion_keeps_alpha(self):
        noise = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8)
        Image.fromarray(noise).save(self.folder / "a.png", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
        np.testing.assert_array_equal(self.opened(self.folder / "a.png"), noise)
        Image.fromarray(noise).save(self.folder / "a.png", icc_profile=p3_profile())
        np.testing.assert_array_equal(self.opened(self.folder / "a.png")[..., 3], noise[..., 3])

    def test_a_damaged_profile_is_named(self):
        Image.new("RGB", (8, 8), P3_RED).save(self.folder / "a.png", icc_profile=p3_profile()[:90])
        self.assertEqual(tuple(self.opened(self.folder / "a.png")[0, 0, :3]), P3_RED)
        self.assertIn("profile is damaged", self.said)

    def test_hdr_is_tone_mapped(self):
        np.testing.assert_allclose(self.gray_png([0, pq(0.216 * 203), pq(203)], 16), [0, 128, 255], atol=1)
        for levels in (self.gray_png([pq(nits) for nits in (0.216 * 203, 203, 400, 1000)], 16), self.gray_png([0.47, 0.75, 0.87, 1], 18)):
            self.assertAlmostEqual(levels[0], 128, delta=8)
            self.assertEqual((sorted(set(levels)), levels[-1]), (list(levels), 255))

    def test_dark_sixteen_bits(self):
        ramp = np.tile(np.linspace(0, 1023, 64).round().astype(np.uint16), (4, 1))
        Image.fromarray(ramp).save(self.folder / "a.png")
        Image.fromarray(ramp).save(self.folder / "a.tif")
        (self.folder / "a.pgm").write_bytes(b"P5 64 4 65535\n" + ramp.astype(">u2").tobytes())
        for name in ("a.png", "a.tif", "a.pgm"):
            with self.subTest(name):
                self.assertLessEqual(self.opened(self.folder / name)[..., 0].max(), 4)
                self.assertRegex(self.said, "1,023 of 65,535.*--stretch")
                np.testing.assert_allclose(self.opened(self.folder / name, "--stretch")[..., 0], ramp / 1023 * 255, atol=0.51)

    def test_jpeg_xl_and_openexr(self):
        noise = np.random.default_rng(1).integers(0, 256, (40, 37, 3), np.uint8)
        Image.fromarray(noise).save(self.folder / "a.png")
        ffmpeg("-i", self.folder / "a.png", "-distance", 0, self.folder / "a.jxl")
        value = noise / 255
        light = np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
        (self.folder / "planes").write_bytes(light.transpose(2, 0, 1)[[1, 2, 0]].astype("<f4").tobytes())
        ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrpf32le", "-s", "37x40", "-i", self.folder / "planes", self.folder / "a.exr")
        for path in (self.folder / "a.jxl", self.folder / "a.exr"):
            with self.subTest(path.name):
                np.testing.assert_array_equal(self.opened(path)[..., :3], noise)
                path.write_bytes(path.read_bytes()[:-300])
                self.assert_refused(["run", path], "truncated|incomplete")

    @unittest.skipUnless((SHARED / "cases/files").exists(), "the shared files are absent")
    def test_shared_files(self):
        files = SHARED / "cases/files"
        expected = self.opened(files / "colours_in_srgb.png")
        for name in ("display_p3.jpg", "hdr_pq.avif"):
            self.assertLess(abs(self.opened(files / name) - expected).mean(), 2, name)
        for name in ("picture.exr", "picture.jxl"):
            self.assertGreater(self.opened(files / name)[..., :3].std(), 20, name)
        self.assertEqual(self.opened(files / "ten_bits_in_sixteen.png", "--stretch")[..., 0].max(), 255)


if __name__ == "__main__":
    unittest.main()
