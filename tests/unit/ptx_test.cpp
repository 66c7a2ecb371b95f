// How warps part and meet, call and wait. The arithmetic has a test of its own.
#include "cuda/ptx/dependence.hpp"
#include "tests/unit/ptx_support.hpp"
#include "tests/unit/support.hpp"

namespace warpglass::test {
namespace {

using Words = std::vector<std::uint32_t>;

// The body has `t`, the thread's number in the grid, and `all`, the buffer. It ends by storing `r` to its own
// word.
std::string kernel(std::string_view body, std::string_view before = "") {
  return fmt::format(R"(.version 8.0
.target sm_90
.address_size 64
{}
.entry k(.param .u64 buffer) {{
.reg .b32 t, r, a, b;
.reg .b64 all, own, wide;
.reg .pred p;
mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x; mov.u32 t, %tid.x; mad.lo.u32 t, a, b, t;
ld.param.u64 all, [buffer]; mad.wide.u32 own, t, 4, all;
{}
st.u32 [own], r;
}})",
                     before, body);
}

// The buffer has some zeroed words behind the threads' own.
Words run(const std::string& text, unsigned blocks = 1, unsigned threads = warp_size) {
  Words words(std::size_t{blocks} * threads + 4);
  interpret<std::uint32_t>(text, {blocks}, {threads}, {words});
  words.resize(words.size() - 4);
  return words;
}

Words each(unsigned threads, auto function) {
  Words words(threads);
  for (unsigned thread = 0; thread < threads; ++thread) words[thread] = function(thread);
  return words;
}

TEST(Warp, HasRealActiveMasks) {
  EXPECT_EQ(
      run(kernel("and.b32 a, t, 1; setp.eq.u32 p, a, 0; @p activemask.b32 r; @!p activemask.b32 r;"), 1, 20),
      each(20, [](unsigned t) { return 0x5'5555U << t % 2; }));
}

TEST(Warp, MeetsAgainWhereverTheBranchLiesInTheCode) {
  EXPECT_EQ(run(kernel(R"(setp.lt.u32 p, t, 5; @p bra COLD;
                          JOIN: activemask.b32 r; bra END;
                          COLD: add.u32 a, t, 1; bra JOIN;
                          END:)")),
            Words(warp_size, all_lanes));
}

TEST(Warp, MeetsAgainInEachRoundOfALoopThatSomeLanesContinue) {
  EXPECT_EQ(run(kernel(R"(mov.u32 a, 0; mov.u32 r, -1;
                          TOP: activemask.b32 b; and.b32 r, r, b; add.u32 a, a, 1;
                          setp.gt.u32 p, a, 40; @p bra END;
                          setp.lt.u32 p, a, t; @p bra TOP;
                          add.u32 b, b, 1; bra TOP;
                          END:)")),
            Words(warp_size, all_lanes));
}

TEST(Warp, LetsItsLanesTakeALockInTurn) {
  Words tickets = run(kernel(R"(SPIN: atom.cas.b32 a, [all+768], 0, 1; setp.ne.u32 p, a, 0; @p bra SPIN;
                                membar.gl; ld.volatile.u32 r, [all+772]; add.u32 a, r, 1; st.volatile.u32 [all+772], a;
                                membar.gl; atom.exch.b32 a, [all+768], 0;)"),
                      3, 64);
  std::ranges::sort(tickets);
  EXPECT_EQ(tickets, each(192, std::identity()));
}

TEST(Warp, ShufflesBetweenTheTwoSidesOfABranch) {
  EXPECT_EQ(run(kernel(R"(setp.lt.u32 p, t, 16; add.u32 a, t, 100; @p bra LOW;
                          shfl.sync.bfly.b32 r, a, 16, 31, -1; bra END;
                          LOW: shfl.sync.bfly.b32 r, t, 16, 31, -1;
                          END:)")),
            each(warp_size, [](unsigned t) { return t < 16 ? t + 116 : t - 16; }));
}

TEST(Warp, ReportsLanesThatWaitForEachOtherForEver) {
  EXPECT_TRUE(
      contains(failure_of([] { run(kernel("setp.lt.u32 p, t, 16; @p bar.warp.sync -1; bar.sync 0;")); }),
               "wait for each other"));
}

TEST(Block, HasBarriersForSomeOfItsWarps) {
  EXPECT_EQ(run(kernel(R"(setp.lt.u32 p, t, 64; mov.u32 r, 0; @!p bra END;
                          setp.lt.u32 p, t, 32; @p bra TAKE;
                          st.u32 [all+384], 7; bar.arrive 1, 64; bra END;
                          TAKE: bar.sync 1, 64; ld.u32 r, [all+384];
                          END: bar.sync 0;)"),
                1, 96),
            each(96, [](unsigned t) { return t < 32 ? 7U : 0; }));
}

TEST(Grid, KeepsBlocksThatWaitForLaterOnes) {
  EXPECT_EQ(run(kernel(R"(red.add.u32 [all+25600], 1;
                          WAIT: ld.volatile.u32 r, [all+25600]; setp.lt.u32 p, r, 6400; @p bra WAIT;)"),
                200),
            Words(6400, 6400));
}

constexpr std::string_view sum_down_from = R"(.func (.param .b32 result) sum(.param .b32 argument) {
.local .align 4 .b8 kept[4];
.reg .b32 n, m; .reg .b64 place; .reg .pred p;
ld.param.b32 n, [argument]; mov.u64 place, kept; st.local.u32 [place], n; setp.eq.u32 p, n, 0; @p bra END;
{ .param .b32 in; .param .b32 out; sub.u32 m, n, 1; st.param.b32 [in], m; call (out), sum, (in); ld.param.b32 m, [out]; }
ld.local.u32 n, [place]; add.u32 n, n, m;
END: st.param.b32 [result], n; ret; })";

TEST(Call, RecursesToADifferentDepthInEachLane) {
  for (const char* call : {"call (r), sum, (t);", "mov.u64 wide, sum; call (r), wide, (t), prototype;"})
    EXPECT_EQ(run(kernel(call, sum_down_from)), each(warp_size, [](unsigned t) { return t * (t + 1) / 2; }));
  EXPECT_TRUE(contains(failure_of([] { run(kernel("call (r), sum, (-1);", sum_down_from)); }),
                       "recurses too deeply"));
}

TEST(Interpreter, NamesAnInstructionThatItLacksOnlyIfThatIsRun) {
  const auto with_limit = [](int limit) {
    return kernel(fmt::format("mov.u32 r, 1; setp.gt.u32 p, t, {}; @p getctarank.u64 r, all;", limit));
  };
  EXPECT_EQ(run(with_limit(99)), Words(warp_size, 1));
  EXPECT_TRUE(contains(failure_of([&] { run(with_limit(9)); }), "lacks the instruction getctarank.u64"));
  EXPECT_TRUE(contains(failure_of([] { run(kernel("add.unheard_of.u32 r, t, t;")); }), "add.unheard_of.u32"));
}

TEST(Interpreter, RefusesWhatIsEndlessOrHuge) {
  EXPECT_TRUE(contains(failure_of([] { run(kernel("AGAIN: bra AGAIN;")); }), "still running"));
  EXPECT_TRUE(contains(failure_of([] { run(kernel(".local .b8 big[4000000];")); }), "CUDA allows 512 KiB"));
  EXPECT_TRUE(
      contains(failure_of([] { run(kernel("", ".global .b8 huge[99999999999];")); }), "variable huge takes"));
}

TEST(Dependence, FindsThePointersWhoseMemoryDecidesAnAddressOrABranch) {
  const auto steering = [](std::string_view body) {
    ptx::Memory memory;
    ptx::Program program(kernel(body), "", memory);
    return ptx::pointers_that_steer(program.kernel(*program.find_kernel("k")));
  };
  using Places = std::vector<std::size_t>;
  EXPECT_EQ(steering("ld.u32 r, [own]; add.u32 r, r, 1;"), Places{});
  EXPECT_EQ(steering("ld.u32 a, [own]; mad.wide.u32 wide, a, 4, all; ld.u32 r, [wide];"), Places{0});
  EXPECT_EQ(steering("mov.u32 r, 0; TOP: setp.eq.u32 p, r, 9; @p bra END; ld.u32 r, [own]; bra TOP; END:"),
            Places{0});
  EXPECT_EQ(steering(".shared .b32 s; ld.shared.u32 r, [s]; setp.eq.u32 p, r, 9; @p ret;"), std::nullopt);
}

TEST(Parser, NamesTheLineThatItCannotRead) {
  EXPECT_TRUE(contains(failure_of([] { run(kernel("add.u32 r, t, ;")); }), "line 11"));
  const std::string whole = kernel("call (r), sum, (t);", sum_down_from);
  for (std::size_t length = whole.find(".entry") + 6; length < whole.size(); ++length)
    EXPECT_TRUE(attempt([&] { ptx::parse(std::string_view(whole).substr(0, length), ""); })) << length;
}

}  // namespace
}  // namespace warpglass::test
