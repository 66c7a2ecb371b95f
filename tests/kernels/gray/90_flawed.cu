// Gray with one planted flaw, to prove that the checker can fail. The launch's shared bytes choose it.
#include "cuda/dialect/dialect.cuh"
#include "tests/kernels/flaws.hpp"

namespace {

using warpglass::Flaw;

__global__ void gray(const uchar4* in, uchar4* out, int width, int height, Flaw flaw) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  bool last = i == width * height - 1;

  uchar4 p = in[i];
  if (flaw == Flaw::red_for_blue) p = make_uchar4(p.z, p.y, p.x, p.w);
  unsigned char g = .299f * p.x + .587f * p.y + .114f * p.z;
  if (flaw == Flaw::one_pixel_off && last) g += g < 128 ? 3 : -3;
  if (flaw == Flaw::skips_last_pixel && last) return;
  out[i] = make_uchar4(g, g, g, flaw == Flaw::drops_alpha ? 255 : p.w);
  if (flaw == Flaw::writes_past_end && last) out[i + 1] = out[i];
  if (flaw == Flaw::writes_before_start && i == 0) out[-1] = out[0];
}

void launch_flawed(warpglass::Launcher& launcher, const warpglass::Work& work) {
  const Job job(launcher, work);
  dim3 grid(pieces(job.width, job.block.x), pieces(job.height, job.block.y));
  job.launch<gray>("gray", {grid, job.block}, job.in, job.out, job.width, job.height,
                   static_cast<Flaw>(work.shared_bytes));
}

[[maybe_unused]] const bool registered = warpglass::register_variant(
    WARPGLASS_THIS_FILE, WARPGLASS_BACKEND,
    {.lesson = "Broken on purpose.", .launch = launch_flawed, .kind = Kind::trap});

}  // namespace
