"""Videos, animations and cameras on the command line."""

import os
import socket
import unittest
from unittest import mock

import numpy as np
from PIL import Image

from clips import counting, ffmpeg, frames_of, times_of
from program import InFolder, run, run_json


class Video(InFolder):
    def convert(self, source, *flags, name="out.mp4", status=0):
        self.result = run_json("run", source, *flags, "-o", self.folder / name, status=status)
        return self.folder / name

    def first_frame(self, source, *flags):
        return np.array(Image.open(self.convert(source, "--op", "copy", *flags, name="out.png")).convert("RGB")).astype(int)

    def assert_counts(self, path, frames=20):
        np.testing.assert_allclose(frames_of(path).mean(axis=(1, 2, 3)), 10 * np.arange(frames), atol=4)

    def test_every_frame_is_converted_in_order_with_its_sound(self):
        for name in ["a.mp4", "a.mkv", "a.avi", "a.ts", "a.webm", "100%d of: it.mov"]:
            with self.subTest(name):
                source = counting(self.folder / ("made" + name[name.rindex("."):]), "-qscale:v", 2, sound=True).rename(self.folder / name)
                out = self.convert(source, name="out.mkv" if name == "a.webm" else "out.mp4")
                self.assert_counts(out)
                self.assertEqual((self.result["video"]["frames"], self.result["correct"], self.result["notice"]), (20, True, None))
                self.assertGreater(self.result["video"]["checked_frames"], 0)
                np.testing.assert_allclose(np.diff(times_of(out)), np.diff(times_of(source)), atol=0.002)
                self.assertAlmostEqual(len(ffmpeg("-i", out, "-map", "a", "-ar", 8000, "-f", "u8", "-")) / 8000, 2, delta=0.08)

    def test_sound_is_copied_bit_for_bit(self):
        source = counting(self.folder / "a.mp4", sound=True)
        self.assertEqual(*(ffmpeg("-i", each, "-map", "a", "-c", "copy", "-f", "data", "-") for each in (source, self.convert(source))))

    def test_variable_frame_rate(self):
        source = counting(self.folder / "a.mp4", "-vf", "settb=1/1000,setpts=N*N*7+N*20", "-vsync", "vfr", "-enc_time_base", "1/1000")
        self.assertGreater(len(set(np.diff(times_of(source)).round(3))), 10)
        self.assertEqual(times_of(self.convert(source)), times_of(source))

    def test_rotation_tags(self):
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=96x64:d=0.2", self.folder / "flat.mp4")
        for degrees in (90, 180, 270):
            with self.subTest(degrees):
                turned = self.folder / "turned.mp4"
                if b"-display_rotation" in ffmpeg("-h", "full"):
                    ffmpeg("-display_rotation", degrees, "-i", self.folder / "flat.mp4", "-c", "copy", turned)
                else:
                    ffmpeg("-i", self.folder / "flat.mp4", "-c", "copy", "-metadata:s:v", f"rotate={degrees}", turned)
                upright = np.rot90(frames_of(self.folder / "flat.mp4")[0], degrees // 90)
                self.assertLess(abs(self.first_frame(turned) - upright).mean(), 1)

    def test_matrix_and_range(self):
        colour = (200, 60, 30)
        Image.new("RGB", (70, 38), colour).save(self.folder / "a.png")
        for matrix, tag in [("bt709", "bt709"), ("bt601", "smpte170m"), ("bt2020", "bt2020nc")]:
            for levels in ("tv", "pc"):
                with self.subTest((matrix, levels)):
                    ffmpeg("-i", self.folder / "a.png", "-vf", f"scale=out_color_matrix={matrix}:out_range={levels},format=yuv420p",
                           "-colorspace", tag, "-color_range", levels, "-crf", 1, self.folder / "a.mp4")
                    self.assertLessEqual(abs(self.first_frame(self.folder / "a.mp4") - colour).max(), 3)
                    self.assertLessEqual(abs(frames_of(self.convert(self.folder / "a.mp4", "--op", "copy")) - colour).max(), 6)

    def test_odd_sizes_wide_pixels_and_transposing(self):
        source = counting(self.folder / "a.mp4", "-vf", "scale=33:17,setsar=1", "-pix_fmt", "yuv444p")
        self.assertEqual(frames_of(self.convert(source, "--op", "transpose")).shape, (20, 33, 17, 3))
        self.assertEqual(self.first_frame(counting(self.folder / "b.mp4", "-vf", "setsar=2")).shape, (48, 128, 3))

    def test_animated_pictures(self):
        frames = [Image.new("RGB", (32, 32), (10 * n,) * 3) for n in range(6)]
        for name in ("a.gif", "a.png", "a.webp"):
            with self.subTest(name):
                frames[0].save(self.folder / name, save_all=True, append_images=frames[1:], duration=[100, 200] * 3, lossless=True)
                out = self.convert(self.folder / name)
                self.assert_counts(out, 6)
                np.testing.assert_allclose(times_of(out), [0, 0.1, 0.3, 0.4, 0.6, 0.7], atol=0.002)
                self.assertIn("only its first frame", run("run", self.folder / name).stderr)

    def test_a_filter_gets_the_clips_time(self):
        (self.folder / "clock.cu").write_text("""
            __global__ void k(const uchar4* in, uchar4* out, int width, int height, float time) {
              int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
              unsigned char v = 100 * time + 0.5f;
              if (x < width && y < height) out[y * width + x] = make_uchar4(v, v, v, 255);
            }""")
        ffmpeg("-f", "lavfi", "-i", "color=red:s=32x32:r=10:d=2", self.folder / "red.mp4")
        self.assert_counts(self.convert(self.folder / "red.mp4", "--op", "filter", "--kernel", self.folder / "clock.cu"))

    def test_a_small_grid_is_wrong(self):
        self.convert(counting(self.folder / "a.mp4"), "--variant", "textbook", "--grid", "1x1", status=1)
        self.assertGreater(self.result["unwritten"], 0)

    def test_a_cut_off_video_says_where_it_ends(self):
        for name, options in [("a.mp4", ["-movflags", "faststart"]), ("a.mkv", []), ("a.avi", [])]:
            with self.subTest(name):
                path = self.folder / name
                ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x120:d=4", "-g", 10, *options, path)
                path.write_bytes(path.read_bytes()[:path.stat().st_size // 2])
                self.convert(path)
                self.assertRegex(self.result["notice"], r"ends at 0:0[12]\.")
                self.assertGreater(self.result["video"]["frames"], 25)

    def test_refusals_name_the_cause(self):
        whole = counting(self.folder / "whole.mp4").read_bytes()
        (self.folder / "no_index.mp4").write_bytes(whole[:whole.index(b"moov") - 50])
        (self.folder / "strange.mp4").write_bytes(whole.replace(b"avc1", b"zzzz").replace(b"avcC", b"zzzz"))
        for name in ("sound.m4a", "sound.wav", "sound.mp3", "sound.ogg"):
            ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", self.folder / name)
            self.assert_refused(["run", self.folder / name], "no video")
        self.assert_refused(["run", self.folder / "no_index.mp4"], "cut off")
        self.assert_refused(["run", self.folder / "strange.mp4"], "codec.*zzzz")
        out = self.folder / "out.mp4"
        out.write_text("old")
        self.assert_refused(["run", "--size", "8x8", "-o", out], "still picture")
        self.assert_refused(["run", self.folder / "whole.mp4", "--op", "stats", "-o", out], "no picture")
        self.assert_refused(["run", self.folder / "whole.mp4", "-o", self.folder / "whole.mp4"], "overwrite")
        self.assert_refused(["run", counting(self.folder / "a.mkv", "-c:a", "pcm_u8", sound=True), "-o", out], "sound.*mkv")
        self.assertEqual(out.read_text(), "old")

    def test_no_address_or_link_is_opened(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.setblocking(False)
            address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
            counting(self.folder / "a.mp4")
            for text in (f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n", "ffconcat version 1.0\nfile a.mp4\n"):
                (self.folder / "list.mp4").write_text(text)
                self.assert_refused(["run", self.folder / "list.mp4"], "playlist")
            self.assert_refused(["run", address], "address")
            self.assertRaises(BlockingIOError, server.accept)

    def test_cameras(self):
        self.assert_refused(["run", "--camera", 200], "camera 200.*none")
        with mock.patch.dict(os.environ, WARPGLASS_TEST_CAMERA="busy"):
            self.assert_refused(["run", "--camera", 0], "another program", status=3)
        with mock.patch.dict(os.environ, WARPGLASS_TEST_CAMERA="0.5"):
            self.convert("--camera=0")
        self.assertEqual(self.result["video"]["frames"], 15)
        self.assertIn("unplugged", self.result["notice"])

    def test_ffmpeg_is_loaded_only_for_a_video(self):
        clip = counting(self.folder / "a.mp4")
        with mock.patch.dict(os.environ, LD_DEBUG="libs"):
            self.assertNotIn("libavcodec", run("run", "--size", "8x8").stderr)
            self.assertIn("libavcodec", run("run", clip).stderr)


if __name__ == "__main__":
    unittest.main()
