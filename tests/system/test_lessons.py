import os
import shutil
import unittest
from unittest import mock

from driver import WithWindow
from program import ROOT, has_gpu, run, run_json

FIXTURE = ROOT / "tests" / "fixtures" / "version-1.lesson"
HEAD = "warpglass lesson 1\n# Title\n## Step\n"


class Lessons(WithWindow):
    def write(self, text, name="mine.lesson"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.folder / name

    def test_the_course_is_listed(self):
        lessons = run_json("lesson", "--list")["lessons"]
        self.assertGreaterEqual(len(lessons), 16)
        self.assertTrue(all(each["steps"] >= 4 and each["title"] for each in lessons))

    def test_a_version_1_lesson_counts_here_and_labels_recorded_times(self):
        counted, timed = run_json("lesson", FIXTURE, "--verify")["lessons"][0]["results"]
        self.assertIn("There are 2,048 pixels", counted["text"])
        self.assertIn("1,024, or 0.50", counted["text"])
        self.assertEqual(timed["recorded"], not has_gpu())
        self.assertRegex(timed["text"], "Measured just now" if has_gpu() else r"(?s)takes 12\.5 µs.*Recorded on A made-up GPU, 2026-01-31")

    def test_without_a_recording_a_time_is_a_labelled_estimate(self):
        step = run_json("lesson", self.write(HEAD + "job: size=640x480\nIt takes {kernel}."), "--verify")["lessons"][0]["results"][0]
        self.assertEqual((step["estimated"], step["recorded"]), (not has_gpu(), False))
        self.assertRegex(step["text"], "Measured just now" if has_gpu() else "(?i)estimate")

    def test_a_teachers_kernel_is_held_to_what_the_step_expects(self):
        self.write("__global__ void k(const uchar4* in, uchar4* out, int width, int height) {}", "mine.cu")
        step = "warpglass lesson 2\n# Title\n## Step\nkernel: mine.cu\nshow: editor\nexpect: {}\n\nText."
        self.assertEqual([run("lesson", self.write(step.format(what)), "--verify").returncode for what in ("right", "wrong")], [1, 0])

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        shutil.copy(FIXTURE.with_suffix(".figures"), self.folder / "mine.figures")
        for text in [b"\xef\xbb\xbf" + FIXTURE.read_bytes().replace(b"\n", b"\r\n"), FIXTURE.read_bytes().replace(b"\n", b" \t\r")]:
            self.assertIn("There are 2,048 pixels", run("lesson", self.write(text)).stdout)

    def test_a_faulty_file_is_refused_with_its_line(self):
        for text, pattern in [
            ("# Title\n", "line 1: .*must start with"), ("warpglass lesson 3\n", "line 1: .*version 3"),
            (HEAD + "job: op=grey\n\nx", 'line 4: .*"grey"'), (HEAD + "job: radius=3\n\nx", "line 4: .*no setting"),
            (HEAD + "job: backend=metal\n\nx", "line 4: .*metal"), (HEAD + "shwo: picture\n\nx", 'line 4: .*no key "shwo"'),
            (HEAD + "\nOne.\nTwo {speed}.", 'line 6: .*no figure "speed"'), (HEAD + "\n{kernel variant=none}", "line 5: .*no variant"),
            (HEAD + "\nOpen {kernel", "line 5: .*not closed"), (HEAD + "\nPredict: What?", "line 3: .*go together"),
            (HEAD + "show: bars\n\nx", 'line 3: .*no "bar:"'), (HEAD + "highlight: line nowhere\n\nx", 'line 3: .*"nowhere"'),
            (HEAD + "picture: gone.png\n\nx", "line 4: .*gone.png"), (HEAD + "\nx\n```\ncode", "line 7: .*not closed"),
            (HEAD + "\nx\n\nshow: picture", "line 7: .*right under"), (HEAD.encode() + b"\ncaf\xe9", "line 5: .*UTF-8"),
            (HEAD + "x\nJob: block=8x8", "line 5: .*right under"), (HEAD + "Show: pictur\nx", 'line 4: .*"pictur"'),
            (HEAD + "Shwo: source\nx", 'line 4: .*no key "shwo"'), (HEAD + "Picture: gone.png\nx", "line 4: .*gone.png"),
            (HEAD + "Show: source launch times verdikt\nx", 'line 4: .*"verdikt"'),
            (HEAD + "x\n\nreveal: y", "line 3: .*go together"), (HEAD + "x\n##\ny", "line 5: .*no title"),
            (HEAD + "job: shmem=-5\nx", "line 4: .*shmem"), (HEAD + "{kernel / blocks}", "line 4: .*not alike"),
        ]:
            self.assert_refused(["lesson", self.write(text), "--verify"], "mine.lesson.*" + pattern)
        self.assert_refused(["lesson", "nothing"], "no lesson.*why-a-gpu")
        self.assert_refused(["lesson", "threads", "--step", 99], "no step 99")

    def test_keys_and_headings_may_be_typed_loosely(self):
        def given(title, heading, job, show, predict, reveal):
            text = (f"warpglass lesson 1\n{title}Title\n{heading}One\n{job}size=32x32\n{show}bars\nbar: Blocks {{blocks}}\n\n"
                    f"Source: a book\n\n{predict}How many?\n\n{reveal}{{blocks}}.\n{heading}Two\n{job}size=8x8\nThen: we stop.\n")
            return run_json("lesson", self.write(text), "--verify")
        clean = given("# ", "## ", "job: ", "show: ", "Predict: ", "Reveal: ")
        self.assertEqual(given("#", "##", "Job: ", "Show: ", "predict: ", "reveal: "), clean)
        self.assertEqual(given("# ", "##", "job:", "SHOW : ", "Predict : ", "Reveal :"), clean)
        self.assertEqual(given("# ", "## ", "job\uff1a", "show\u00a0: ", "**Predict:** ", "**Reveal**: "), clean)
        self.assertEqual(given("# ", "## ", "job: ", "show: ", "- Predict: ", "> Reveal: "), clean)
        self.assertIn("Source: a book", clean["lessons"][0]["results"][0]["text"])
        self.assertIn("Then: we stop.", clean["lessons"][0]["results"][1]["text"])

    def test_a_pixel_of_the_input_may_be_highlighted_where_the_result_is_numbers(self):
        run_json("lesson", self.write(HEAD + "job: op=stats size=64x64\nshow: picture inspect\nhighlight: pixel 40,30\n\nText."), "--verify")

    def test_verify_fails_on_a_broken_step(self):
        cases = [("job: size=64x64 grid=1", "result is wrong"), ("job: size=8x8\nexpect: wrong", "should be wrong"),
                 ("job: size=8x8 block=64x64", "4,096 threads"), ("job: size=8x8\nhighlight: pixel 9,9", "outside"),
                 ("job: size=8x8\nbar: x {blocks / unwritten}", "divides by zero"),
                 ("job: size=64x64 op=mandelbrot variant=adaptive\nshow: picture inspect", "cannot be followed")]
        for keys, cause in cases + ([] if has_gpu() else [("job: size=8x8\nbar: x {upload}", "need a GPU")]):
            done = run("lesson", self.write(HEAD + keys + "\n\nText."), "--verify")
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, "line 3: step 1 is broken.*" + cause)

    def test_a_stand_in_is_named(self):
        lesson = self.write(HEAD + "job: backend=opencl size=32x32\nshow: source verdict\n\nText.")
        with mock.patch.dict(os.environ, OCL_ICD_VENDORS=str(self.folder)):
            self.assertIn("(opencl cannot run here, so this is textbook on the", run("lesson", lesson, "--verify").stdout)
            self.start(lesson).see("opencl cannot run here")

    def test_verify_counts_a_recorded_tab(self):
        lesson = self.write(HEAD + "job: size=1920x1080\nshow: sweep\n\nText.")
        self.assertEqual(run_json("lesson", lesson, "--verify")["lessons"][0]["results"][0]["recorded"], not has_gpu())

    def test_counts_do_not_need_their_back_end(self):
        lesson = self.write(HEAD + "job: backend=gl size=32x32\nSource: {lines} lines, {blocks} blocks.\n")
        self.assertRegex(run("lesson", lesson).stdout, r"Source: \d+ lines, 4 blocks")  # with no display, so no OpenGL

    def test_a_long_step_keeps_its_answer_in_view_and_reopening_keeps_the_step(self):
        lesson = self.write(HEAD + "job: size=8x8\nOne.\n## Long\n" + ("words " * 70 + "\n\n") * 5 + "Predict: Why?\n\nReveal: Because.")
        window = self.start(lesson)
        window.key("Next", "Next")
        words = window.wait(lambda state: any(word[0] == "Because." for word in state["words"]))["words"]
        self.assertLess(next(word for word in words if word[0] == "Because.")[4], window.box("Back")[1])
        lesson.write_text(lesson.read_text().replace("## Long", "## Edited"))
        window.open(lesson)
        window.see("Edited")

    def test_the_editor_opens_on_the_highlighted_line(self):
        self.write("\n" * 200 + "__global__ void far_down(const uchar4* in, uchar4* out, int width, int height) {}\n", "mine.cu")
        window = self.start(self.write("warpglass lesson 2\n# T\n\n## S\nkernel: mine.cu\nshow: editor\nhighlight: line far_down\n\nx"))
        window.see("Line 201")
        window.see("199")

    def test_a_lesson_brings_its_own_picture(self):
        self.picture("my photo.png", size=(30, 20))
        self.assertIn("600 pixels", run("lesson", self.write(HEAD + "picture: my photo.png\n\n{pixels} pixels")).stdout)

    def test_a_clicker_asks_reveals_and_moves(self):
        window = self.start(FIXTURE)
        window.see("100% <b>gray</b> ##one")
        window.see("PREDICT")
        self.assertNotIn("Incomplete", window.words())
        window.key("Next")
        window.see("THE ANSWER")
        window.see("Incomplete")
        window.see("The warp reads")
        window.key("Right")
        window.see("Measured just now" if has_gpu() else "Recorded on A made-up GPU")
        window.settle(correct=True)
        window.key("Prior")
        window.settle(unwritten=1024)
        window.key("x")
        window.enter("Grid x value", 4)
        window.settle(correct=True)
        window.click("Teach")
        window.see("THE ANSWER")

    def test_a_faulty_file_leaves_the_open_lesson(self):
        window = self.start("lesson", "first-kernel", "--step", 2)
        window.settle(op="square")
        window.open(self.write(HEAD + "job: op=grey\n\nx"))
        window.see("line 4")
        window.see("One launch, 64 threads")

    def test_traps_have_fixes_and_stay_out_of_benchmarks(self):
        traps = [(op, each) for op in run_json("list")["ops"] for each in op["variants"] if each["kind"] == "trap"]
        self.assertEqual(len(traps), 12)
        for op, trap in traps:
            self.assertIn(trap["fix"], [each["name"] for each in op["variants"] if each["kind"] == "rung"])
        self.assertNotIn("trap", {row["kind"] for row in run_json("bench", "--size", "50x30", "--repeat", 1)["results"]})

    def test_a_straying_trap_is_contained(self):
        flags = ["--variant", "no-bounds-check", "--size", "64x40", "--repeat", 1]
        self.assertEqual(run_json("run", *flags, status=1)["stray_writes"], 8 * 64)
        self.assert_refused(["run", *flags, "--grid", "4x60000"], "61,437,440 pixels past the output")
        window = self.start(*flags, "--grid", "4x60")
        window.settle(stray_writes=920 * 64)
        window.click("textbook")
        window.settle(variant="textbook", correct=True)


if __name__ == "__main__":
    unittest.main()
