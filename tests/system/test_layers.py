"""scripts/check-layers, on small trees of sources."""

import subprocess
import unittest

from program import ROOT, InFolder


class Layers(InFolder):
    def faults(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        done = subprocess.run([ROOT / "scripts" / "check-layers", self.folder], capture_output=True, text=True, check=False)
        path.unlink()
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr

    def test_a_lower_layer_may_be_included(self):
        self.assertEqual(self.faults("core/run/a.cpp", '#include "core/model/plan.hpp"\n'), "")

    def test_each_wrong_way_is_named(self):
        for name, text, fault in [
            ("core/model/a.hpp", '#include "core/analysis/trace.hpp"', "may not include core/analysis/trace.hpp"),
            ("core/operations/a.cpp", '#include "core/media/load.hpp"', "may not include core/media/load.hpp"),
            ("app/worker/a.cpp", '#include "app/wiring.hpp"', "may not include app/wiring.hpp"),
            ("core/lab/a.cpp", "#include <unistd.h>", "only core/base/ calls the operating system"),
            ("core/run/a.cpp", "#include <cuda_runtime.h>", "core/ knows nothing"),
            ("core/a.cpp", "", "is in no layer"),
        ]:
            with self.subTest(name):
                self.assertIn(fault, self.faults(name, text))


if __name__ == "__main__":
    unittest.main()
