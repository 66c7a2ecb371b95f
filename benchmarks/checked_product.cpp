// A tiled matrix product with every checker watching every block, for checkers.py.
//
// usage: checked_product DEBUG_PTX N
#include <algorithm>

#include "core/analysis/checks/checkers.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "cuda/ptx/grid.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass {
namespace {

void run(const std::string& file, unsigned n) {
  const double start = now_us();
  ptx::Memory memory;
  ptx::Program program(file_contents(file), "product.cu", memory);
  const Plan plan;
  Checkers checkers(&plan, {});
  Observer& host = checkers.unset;
  std::array<ptx::Segment*, 3> matrices{};
  const auto cells = [&](std::size_t matrix) {
    return std::span(reinterpret_cast<float*>(matrices[matrix]->data), std::size_t{n} * n);
  };
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    matrices[i] = memory.allocate(Space::scratch, "", sizeof(float) * n * n);
    host.allocation(*matrices[i]);
    if (i == 2) break;
    std::ranges::fill(cells(i), 1.0F + static_cast<float>(i));
    host.copy(*matrices[i], 0, nullptr, 0, matrices[i]->bytes);
  }
  const std::array<void*, 4> arguments{&matrices[0]->address, &matrices[1]->address, &matrices[2]->address,
                                       &n};
  const Launch launch{"product", {n / 16, n / 16}, {16, 16}};
  ptx::Grid grid(program.kernel(*program.find_kernel("product")), memory, launch, arguments.data());
  checkers.begin_launch(launch);
  std::size_t next = 0;
  ptx::run_blocks([&](bool /*needed*/) {
    return next < grid.blocks() ? std::optional(ptx::BlockTask{&grid, next++, checkers.all}) : std::nullopt;
  });
  if (std::ranges::count(cells(2), 2.0F * static_cast<float>(n)) != std::ssize(cells(2)))
    fail(Cause::failed, "The product is wrong.");
  fmt::print("{} findings, {:.0f} steps, {:.1f} ms\n", checkers.log.tallies.size(), checkers.counter.steps,
             (now_us() - start) / 1e3);
}

}  // namespace
}  // namespace warpglass

int main(int argc, char** argv) {
  using namespace warpglass;
  const auto failure = attempt([&] {
    if (argc != 3) fail(Cause::bad_request, "usage: checked_product DEBUG_PTX N");
    run(argv[1], static_cast<unsigned>(parse_whole(argv[2], "N", 16, 8192)));
  });
  if (failure) fmt::print(stderr, "{}\n", failure->message());
  return failure ? 1 : 0;
}
