#include "core/analysis/costs/cause.hpp"

#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::string scattered_cause(const Cost& cost, const char* cache) {
  return fmt::format(
      "The {} cache is the limit, because accesses are scattered: a warp uses only {} of the bytes that it moves.",
      cache, percent_text(cost.sector_use()));
}

std::string memory_cause(const LimitedJob& job) {
  const double excess = job.job_bytes / job.useful_bytes;
  if (job.launches > 1 && excess > 1.4)
    return fmt::format(
        "Memory is the limit: the {} launches move {} times the bytes that one fused pass would.",
        job.launches, ratio_text(excess));
  return fmt::format("Memory is the limit: {} must be read from it or written to it.",
                     bytes_text(static_cast<std::size_t>(job.job_bytes)));
}

std::string l2_cause(const LimitedJob& job) {
  const Cost& cost = job.cost;
  if (cost.local_stores > cost.l2_written_lines / 2)
    return "The L2 cache is the limit: an array that is indexed at run time lies in local memory, and every store to it goes there.";
  if (cost.sector_use() < 0.6) return scattered_cause(cost, "L2");
  if (job.launches > 20)
    return fmt::format(
        "The L2 cache is the limit: each of the {} launches goes through all of the data again.",
        job.launches);
  return fmt::format("The L2 cache is the limit: the blocks read and write {} through it.",
                     bytes_text(static_cast<std::size_t>(cost.l2_sectors * sector_bytes)));
}

std::string l1_cause(const LimitedJob& job) {
  const Cost& cost = job.cost;
  if (cost.bank_conflicts > cost.l1_turns / 3)
    return fmt::format(
        "Bank conflicts are the limit: shared memory takes {} turns, on average, to serve a warp once.",
        ratio_text(cost.conflict_ways()));
  if (cost.shared_turns > cost.l1_turns / 3 || cost.shared_requests > 2 * cost.requests)
    return fmt::format(
        "Shared memory is the limit: each thread accesses it {} times, and it serves one warp at a time.",
        grouped(cost.shared_requests * warp_size / job.launch.threads()));
  if (cost.requests < cost.l1_turns / 40 || cost.load_sectors + cost.store_sectors < cost.l1_turns / 2)
    return "The L1 cache is the limit: the threads' own arrays, constants and shuffles all go through it.";
  if (const double reads = cost.bytes_read / std::max(job.launch_bytes, 1.0); reads > 3)
    return fmt::format("The L1 cache is the limit: the kernel loads {} times the bytes of its data.",
                       grouped(reads));
  if (cost.sector_use() < 0.6) return scattered_cause(cost, "L1");
  return fmt::format(
      "The L1 cache is the limit: it reads one cache line at a time, and a warp's access needs {} lines.",
      ratio_text(cost.l1_turns / cost.requests));
}

std::string instructions_cause(const LimitedJob& job) {
  const Cost& cost = job.cost;
  if (const double threads = job.launch.block.count(); threads < warp_size)
    return fmt::format(
        "Instructions are the limit: a block of {} still takes a whole warp, so {} of its 32 lanes do nothing.",
        counted(threads, "thread"), warp_size - threads);
  if (cost.idle_lanes() > 0.35)
    return fmt::format(
        "Instructions are the limit: threads of a warp take different branches, which leaves {} of the lanes waiting.",
        percent_text(cost.idle_lanes()));
  const char* kind = "";
  if (cost.on_integer_pipe > 0.5 * cost.issued) kind = ", mostly comparing and picking integers";
  if (cost.on_single_pipe > 0.5 * cost.issued) kind = ", mostly arithmetic on floats";
  return fmt::format("Instructions are the limit: each warp runs about {} of them{}.",
                     grouped(cost.issued * warp_size / job.launch.threads()), kind);
}

std::string latency_cause(const LimitedJob& job) {
  if (job.has_straggler)
    return "The longest block is the limit: it is still running after the others have ended.";
  const bool waits_for_loads = job.cost.path_from_memory > 1.3 * job.cost.path_from_l2;
  const char* wait = waits_for_loads ? "the wait for memory" : "the wait for earlier results";
  if (const double threads = job.launch.block.count(); threads < warp_size)
    return fmt::format("Latency is the limit: blocks of {} leave too few threads at work to hide {}.",
                       counted(threads, "thread"), wait);
  if (job.launch.grid.count() < job.gpu.multiprocessors * job.occupancy.blocks * 0.5)
    return fmt::format("Latency is the limit: {} are too few to hide {}.",
                       counted(job.launch.threads(), "thread"), wait);
  if (job.occupancy.share() < 0.55)
    return fmt::format(
        "Latency is the limit: occupancy is {}, limited by {}, which is too few warps to hide {}.",
        percent_text(job.occupancy.share()), job.occupancy.limit, wait);
  if (const double each = job.cost.bytes_read / job.launch.threads();
      waits_for_loads && each > 0 && each <= 8)
    return fmt::format(
        "Latency is the limit: a thread loads only {:.0f} bytes, which is too little to keep the memory busy.",
        each);
  return fmt::format("Latency is the limit: even a full SM has too few warps to hide {}.", wait);
}

}  // namespace

std::string cause_of(Limit limit, const LimitedJob& job) {
  const Cost& cost = job.cost;
  const double blocks = job.launch.grid.count();
  const bool is_of_whole_gpu = limit == Limit::memory || limit == Limit::atomics || limit == Limit::launch;
  if (!is_of_whole_gpu && blocks < job.gpu.multiprocessors * 0.6)
    return fmt::format("Only {} of the {} SMs {} a block, so most of the GPU stands idle.", grouped(blocks),
                       job.gpu.multiprocessors, blocks == 1 ? "gets" : "get");
  switch (limit) {
    case Limit::memory: return memory_cause(job);
    case Limit::l2_cache: return l2_cause(job);
    case Limit::l1_cache: return l1_cause(job);
    case Limit::instructions: return instructions_cause(job);
    case Limit::special_functions:
      return "The special function units are the limit: divisions, roots and conversions go through 16 lanes of an SM.";
    case Limit::doubles:
      return fmt::format("Double precision is the limit: each thread does {} such operations.",
                         grouped(cost.on_double_pipe * warp_size / job.launch.threads()));
    case Limit::atomics:
      return fmt::format("Its {} atomics on global memory are the limit: they have to wait for each other.",
                         grouped(cost.atomics));
    case Limit::latency: return latency_cause(job);
    case Limit::block_starts:
      return fmt::format("Starting blocks is the limit: the GPU cannot start {} as fast as they finish.",
                         counted(blocks, "block"));
    case Limit::launch: break;
  }
  return job.launches > 1
             ? fmt::format(
                   "Launching is the limit: the kernels are so short that starting {} of them takes the most time.",
                   job.launches)
             : "Launching is the limit: the kernel is so short that starting it takes the most time.";
}

LimitWords words_for(Limit limit) {
  return std::array<LimitWords, 10>{
      {{"Memory", "memory",
        "The time to read and write the bytes in the GPU's memory, at its full bandwidth."},
       {"L2 cache", "the L2 cache",
        "Every store and atomic goes to the L2 cache, and so does every load that misses L1."},
       {"L1, shared", "L1 and shared memory",
        "In an SM (streaming multiprocessor), the L1 cache and shared memory are one unit. It serves 128 bytes at a time."},
       {"Instructions", "instructions",
        "An SM (streaming multiprocessor) starts four instructions per clock cycle. Integer logic runs at half of that rate."},
       {"Special units", "the special function units",
        "Divisions, roots, sines and conversions between integers and floats."},
       {"Doubles", "double precision",
        "Arithmetic in double precision. A GeForce has very few lanes for it."},
       {"Atomics", "atomics", "Atomics on the same cache line of global memory run one after another."},
       {"Latency", "latency",
        "The time of a block's longest chain of instructions that wait for each other, multiplied by the number of waves."},
       {"Block starts", "starting blocks", "The GPU starts blocks one at a time."},
       {"Launch", "the launch itself",
        "The time that a launch takes even if its kernel is empty. It is added to the other times."}}}
      [static_cast<std::size_t>(limit)];
}

}  // namespace warpglass
