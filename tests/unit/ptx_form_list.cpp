#include <ranges>

#include "core/base/text.hpp"
#include "tests/unit/ptx_forms.hpp"

namespace warpglass::test {
namespace {

// {a|b} in the opcode stands for either, and T and S for each of their types.
struct Pattern {
  const char* text;      // an opcode alone takes its operands in order
  const char* operands;  // results, then a colon and the sources; f32*4 is four of them
  const char* types = "-";
  const char* second_types = "-";
  ErrorBound bound{};
};

constexpr const char* integers = "u16 u32 u64 s16 s32 s64";
constexpr const char* words = "u32 u64 s32 s64";
constexpr const char* bits = "b16 b32 b64";
constexpr const char* narrow = "u8 s8 u16 s16 u32 s32 u64 s64";

#define ROUNDED "{.rn|.rz|.rm|.rp}"
#define TO_INTEGER "{.rni|.rzi|.rmi|.rpi}"
#define COMPARED "{.eq|.ne|.lt|.le|.gt|.ge|.equ|.neu|.ltu|.leu|.gtu|.geu|.num|.nan}"

const std::initializer_list<Pattern> integer_patterns{
    {"{add|sub|mul.lo|mul.hi|div|rem|min|max}.T", "T: T T", integers},
    {"{add|sub}.sat.s32", "s32: s32 s32"},
    {"{add|min|max}.T", "T: T T", "u16x2 s16x2"},
    {"{min|max}.relu.T", "T: T T", "s32 s16x2"},
    {"{mad.lo|mad.hi|sad}.T", "T: T T T", integers},
    {"{mad.hi.sat|mad24.hi.sat}.s32", "s32: s32 s32 s32"},
    {"mul.wide.T", "b32: T T", "u16 s16"},
    {"mul.wide.T", "b64: T T", "u32 s32"},
    {"mul.wide.T d0, s0, {1|2|4|1073741824|-2147483648};", "b64: T", "u32 s32"},
    {"mad.wide.T", "b32: T T b32", "u16 s16"},
    {"mad.wide.T", "b64: T T b64", "u32 s32"},
    {"mul24{.lo|.hi}.T", "T: T T", "u32 s32"},
    {"mad24{.lo|.hi}.T", "T: T T T", "u32 s32"},
    {"{abs|neg}.T", "T: T", "s16 s32 s64"},
    {"add.cc.T d0, s0, s1; addc.cc.T d1, s2, s1; addc.T d2, s0, s2;", "T*3: T T T", words},
    {"sub.cc.T d0, s0, s1; subc.cc.T d1, s2, s1; subc.T d2, s0, s2;", "T*3: T T T", words},
    {"mad.lo.cc.T d0, s0, s1, s2; madc{.lo|.hi}.cc.T d1, s0, s1, s2; madc.hi.T d2, s2, s1, s0;", "T*3: T T T",
     words},
    {"{and|or|xor}.T", "T: T T", "pred b16 b32 b64"},
    {"and.T d0, s0, {255|65535};", "T: T", bits},
    {"not.T", "T: T", "pred b16 b32 b64"},
    {"cnot.T", "T: T", bits},
    {"lop3.b32 d0, s0, s1, s2, {0x96|0xE8|0x1A|0xCA};", "b32: b32*3"},
    {"shl.T", "T: T count", bits},
    {"shr.T", "T: T count", "b16 b32 b64 u16 u32 u64 s16 s32 s64"},
    {"shf{.l|.r}{.clamp|.wrap}.b32", "b32: b32 b32 count"},
    {"{popc|clz}.T", "u32: T", "b32 b64"},
    {"bfind{|.shiftamt}.T", "u32: T", words},
    {"brev.T", "T: T", "b32 b64"},
    {"and.b32 d0, s1, 31; and.b32 s2, s2, 63; fns.b32 d0, s0, d0, s2;", "u32: b32 count count"},
    {"and.b32 d0, s1, 31; and.b32 s2, s2, 63; neg.s32 d1, s2; fns.b32 d0, s0, d0, d1;",
     "u32*2: b32 count count"},
    // The manual allows 0 to 255 for a field's place and length.
    {"and.b32 s1, s1, 255; and.b32 s2, s2, 255; bfe.T d0, s0, s1, s2;", "T: T count count", words},
    {"and.b32 s2, s2, 255; and.b32 s3, s3, 255; bfi.T d0, s0, s1, s2, s3;", "T: T T count count", "b32 b64"},
    {"szext{.clamp|.wrap}.T", "T: T count", "u32 s32"},
    {"bmsk{.clamp|.wrap}.b32", "b32: count count"},
    {"prmt.b32{|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16}", "b32: b32*3"},
    {"{dp4a|dp2a.lo|dp2a.hi}.T.S", "b32: b32*3", "u32 s32", "u32 s32"},
    {"{vadd|vsub|vavrg|vabsdiff|vmin|vmax}{2|4}.T.T.T{|.sat|.add}", "b32: b32*3", "u32 s32"},
    {"setp{.eq|.ne|.lt|.le|.gt|.ge}.T", "pred: T T", integers},
    {"setp{.lo|.ls|.hi|.hs}.T", "pred: T T", "u16 u32 u64"},
    {"setp{.eq|.ne}.T", "pred: T T", bits},
    {"setp.lt{.and|.or|.xor}.T d0\\d1, s0, s1, {|!}s2;", "pred*2: T T pred", "s32 f32"},
    {"set{.eq|.gt}.T.S", "T: S S", "u32 s32 f32", "u16 s32 s64 f32 f64"},
    {"set.le{.and|.or|.xor}.T.s32", "T: s32 s32 pred", "u32 f32"},
    {"selp.T", "T: T T pred", "b16 b32 b64 f32 f64"},
    {"slct.T.S", "T: T T S", "b16 b32 b64", "s32 f32"},
    {"slct.ftz.b32.f32", "b32: b32 b32 f32"},
    {"mov.b32 d0, <s0, s1>; mov.b32 <d1, d2>, s2;", "b32 b16*2: b16 b16 b32"},
    {"mov.b64 d0, <s0, s1, s1, s0>; mov.b64 <d1, d2>, s2;", "b64 b32*2: b16 b16 b64"},
};

const std::initializer_list<Pattern> float_patterns{
    {"{add|sub|mul}{|.rn|.rz|.rm|.rp}{|.ftz}{|.sat}.f32", "f32: f32 f32"},
    {"{add|sub|mul|div}" ROUNDED ".f64", "f64: f64 f64"},
    {"{fma|mad}" ROUNDED "{|.ftz}{|.sat}.f32", "f32: f32*3"},
    {"fma" ROUNDED ".f64", "f64: f64*3"},
    {"div" ROUNDED "{|.ftz}.f32", "f32: f32 f32"},
    {"{rcp|sqrt}" ROUNDED "{|.ftz}.f32", "f32: f32"},
    {"{rcp|sqrt}" ROUNDED ".f64", "f64: f64"},
    {"{abs|neg}{|.ftz}.T", "T: T", "f32 f16 f16x2"},
    {"{abs|neg}.T", "T: T", "f64 bf16 bf16x2"},
    {"{min|max}{|.ftz}{|.NaN}{|.xorsign.abs}.T", "T: T T", "f32 f16 f16x2"},
    {"{min|max}{|.NaN}{|.xorsign.abs}.T", "T: T T", "bf16 bf16x2"},
    {"{min|max|copysign}.f64", "f64: f64 f64"},
    {"copysign.f32", "f32: f32 f32"},
    {"testp{.finite|.infinite|.number|.notanumber|.normal|.subnormal}.T", "pred: T", "f32 f64"},
    {"{add|sub|mul}{|.ftz}{|.sat}.T", "T: T T", "f16 f16x2"},
    {"{add|sub|mul}.T", "T: T T", "bf16 bf16x2"},
    {"fma.rn{|.ftz}{|.sat|.relu}.T", "T: T*3", "f16 f16x2"},
    {"fma.rn{|.relu}.T", "T: T*3", "bf16 bf16x2"},
    {"setp" COMPARED "{|.ftz}.T", "pred: T T", "f32 f16"},
    {"setp" COMPARED ".T", "pred: T T", "f64 bf16"},
    {"setp{.lt|.neu}.T d0\\d1, s0, s1;", "pred*2: T T", "f16x2 bf16x2"},
    {"set{.ge|.ltu}.T.T", "T: T T", "f16 f16x2 bf16x2"},
    {"set{.ge|.ltu}.u32.T", "u32: T T", "f16 f16x2 bf16x2"},
    {"div{.approx|.full}{|.ftz}.f32", "f32: f32 f32", "-", "-", {2.5 * 0x1p-23, 0x1p-148}},
    {"{rcp|sqrt}.approx{|.ftz}.f32", "f32: f32", "-", "-", {1.5 * 0x1p-23, 0x1p-149}},
    {"{rsqrt|ex2}.approx{|.ftz}.f32", "f32: f32", "-", "-", {2.5 * 0x1p-23, 0x1p-148}},
    {"lg2.approx{|.ftz}.f32", "f32: f32", "-", "-", {2.5 * 0x1p-23, 0x1p-22}},
    {"{sin|cos}.approx{|.ftz}.f32", "f32: f32", "-", "-", {0, 7.1e-7, 6.2831}},
    {"tanh.approx.f32", "f32: f32", "-", "-", {0x1p-11}},
    {"{rcp|rsqrt}.approx.ftz.f64", "f64: f64", "-", "-", {0x1p-19}},
    {"rsqrt.approx.f64", "f64: f64", "-", "-", {0x1p-51}},
    {"{tanh|ex2}.approx.T", "T: T", "f16", "-", {1.6 * 0x1p-10, 0x1p-24}},
    {"{tanh.approx|ex2.approx.ftz}.T", "T: T", "bf16", "-", {1.5 * 0x1p-7}},
};

const std::initializer_list<Pattern> conversion_patterns{
    {"cvt.T.S", "T: S", narrow, narrow},
    {"cvt.T.S", "b64: b32", "u8 s8 u16 s16", "u8 s8 u16 s16"},
    {"cvt.sat.T.S", "T: S", "u8 s8 u16 s16", "u32 s32 u64 s64"},
    {"cvt.sat.T.S", "T: S", "u32 s32", "u64 s64"},
    {"cvt.sat{.u64.s64|.s64.u64}", "b64: b64"},
    {"cvt.sat{.u32.s32|.s32.u32}", "b32: b32"},
    {"cvt" ROUNDED ".T.S", "T: S", "f16 f32 f64", narrow},
    {"cvt" ROUNDED ".bf16.S", "bf16: S", "-", integers},
    {"cvt" TO_INTEGER ".T.S", "T: S", narrow, "f16 f32 f64"},
    {"cvt" TO_INTEGER ".T.bf16", "T: bf16", integers},
    {"cvt" TO_INTEGER ".ftz.T.f32", "T: f32", "s32 u32 s64 f32"},
    {"cvt" TO_INTEGER ".T.T", "T: T", "f16 bf16 f32 f64"},
    {"cvt{.ftz|.sat|.ftz.sat}.f32.f32", "f32: f32"},
    {"cvt.sat.T.T", "T: T", "f16 f64"},
    {"cvt.T.S", "T: S", "f32 f64", "f16 bf16"},
    {"cvt{|.ftz}.f64.f32", "f64: f32"},
    {"cvt" ROUNDED ".T.S", "T: S", "f16 bf16", "f32 f64"},
    {"cvt" ROUNDED "{|.ftz}{|.sat}.f32.f64", "f32: f64"},
    {"cvt{.rn|.rz}{.relu|.satfinite}.T.f32", "T: f32", "f16 bf16"},
    {"cvt{.rn|.rz}{|.relu}.T.f32", "T: f32 f32", "f16x2 bf16x2"},
    {"cvt{.rna|.rn|.rz}.tf32.f32", "tf32: f32"},
    {"cvt.rn.satfinite{|.relu}.T.f32", "T: f32 f32", "e4m3x2 e5m2x2"},
    {"cvt.rn.satfinite.T.f16x2", "T: f16x2", "e4m3x2 e5m2x2"},
    {"cvt.rn.f16x2.T", "f16x2: T", "e4m3x2 e5m2x2"},
    {"cvt.pack.sat.T.s32", "b32: s32 s32", "u16 s16"},
    {"cvt.pack.sat.T.s32.b32", "b32: s32 s32 b32", "u8 s8"},
};

// `own` and `mine` are 32 bytes of global and of shared memory for this thread, and `ours` is the warp's.
const std::initializer_list<Pattern> memory_patterns{
    {"st.global.b64 [own], s0; ld.global.T d0, [own]; ld.global.T d1, [own+4];", "b32 b64: b64",
     "u8 s8 u16 s16 u32 s32"},
    {"st.shared.v2.b64 [mine], <s0, s1>; ld.shared.v4.T <d0, d1, d2, d3>, [mine];", "b32*4: b64*2",
     "u8 s8 u16 s16 b32"},
    {"st.global.T [own], s0; atom.global{.add|.min|.max}.T d0, [own], s1; ld.global.T d1, [own];", "T*2: T T",
     "u32 s32 u64"},
    {"st.global.T [own], s0; atom.global{.inc|.dec}.T d0, [own], s1; ld.global.T d1, [own];", "T*2: T T",
     "u32"},
    {"st.shared.T [mine], s0; atom.shared{.and|.or|.xor|.exch}.T d0, [mine], s1; ld.shared.T d1, [mine];",
     "T*2: T T", "b32 b64"},
    {"st.global.T [own], s0; atom.cas.T d0, [own], s1, s2; ld.global.T d1, [own];", "T*2: T*3", bits},
    {"st.global.T [own], s0; red.global.add.T [own], s1; ld.global.T d0, [own];", "T: T T", "f32 f64"},
    {"st.shared.T [mine], s0; red.shared.add.T [mine], s1; ld.shared.T d0, [mine];", "T: T T", "f32 f64"},
    {"st.global.b16 [own], s0; atom.add.noftz.T d0, [own], s1; ld.global.b16 d1, [own];", "T*2: T T",
     "f16 bf16"},
    {"st.global.b32 [own], s0; atom.add.noftz.T d0, [own], s1; ld.global.b32 d1, [own];", "T*2: T T",
     "f16x2 bf16x2"},
    {"st.global.v2.b64 [own], <s0, s1>; membar.gl; rem.u32 s2, s2, 17; cp.async.ca.shared.global [mine], [own], 16, s2; cp.async.wait_all; ld.shared.v2.b64 <d0, d1>, [mine];",
     "b64*2: b64*2 count"},
};

#define FOUR_RESULTS "<d0, d1, d2, d3>"
#define EIGHT_RESULTS "<d0, d1, d2, d3, d4, d5, d6, d7>"
#define FILL_SHARED \
  "st.shared.v4.b32 [mine], <s0, s1, s2, s3>; st.shared.v4.b32 [mine+16], <s4, s5, s6, s7>; bar.sync 0; "

#define EIGHT_SOURCES "<s0, s1, s2, s3, s4, s5, s6, s7>"
#define EIGHT_MORE "<s9, s10, s11, s12, s13, s14, s15, s16>"
// Each matrix has its layout and its stride. The assembler does not let the result share registers with a
// source.
#define WMMA(shape, a, a_stride, b, b_stride, d, d_stride)                                                  \
  FILL_SHARED "wmma.load.a.sync.aligned" a "." shape ".shared.f16 " EIGHT_SOURCES ", [ours], " a_stride     \
              "; wmma.load.b.sync.aligned" b "." shape ".shared.f16 " EIGHT_MORE ", [ours], " b_stride      \
              "; wmma.mma.sync.aligned" a b "." shape ".f32.f32 " EIGHT_RESULTS ", " EIGHT_SOURCES          \
              ", " EIGHT_MORE ", <s8, s8, s8, s8, s8, s8, s8, s8>; bar.sync 0; wmma.store.d.sync.aligned" d \
              "." shape ".shared.f32 [ours], " EIGHT_RESULTS ", " d_stride                                  \
              "; bar.sync 0; ld.shared.v4.b32 " FOUR_RESULTS                                                \
              ", [mine]; ld.shared.v4.b32 <d4, d5, d6, d7>, [mine+16];"

const std::initializer_list<Pattern> warp_patterns{
    {"shfl.sync{.up|.down|.bfly|.idx}.b32 d0\\d1, s0, s1, {0|31|0x1000|0x181f|0x1c03}, -1;",
     "b32 pred: b32 count"},
    {"vote.sync{.all|.any|.uni}.pred d0, {|!}s0, -1;", "pred: pred"},
    {"vote.sync.ballot.b32 d0, s0, -1;", "b32: pred"},
    {"match.any.sync.T d0, s0, -1; match.all.sync.T d1\\d2, s1, -1;", "b32*2 pred: T T", "b32 b64"},
    {"redux.sync{.add|.min|.max}.T d0, s0, -1;", "T: T", "u32 s32"},
    {"redux.sync{.and|.or|.xor}.b32 d0, s0, -1;", "b32: b32"},
    {"bar.red.popc.u32 d0, 0, s0; bar.red.and.pred d1, 0, s1; bar.red.or.pred d2, 0, !s1;",
     "u32 pred*2: pred*2"},
    {"mov.u32 d0, %lanemask_{eq|lt|le|gt|ge};", "b32: b32"},
    {"vote.sync.ballot.b32 d1, s0, -1; mov.b32 d0, 0; @s0 match.any.sync.b32 d0, s1, d1;",
     "b32*2: pred count"},
    {"mma.sync.aligned.m16n8k16.row.col.f32.T.T.f32 " FOUR_RESULTS
     ", <s0, s1, s2, s3>, <s4, s5>, <s6, s7, s8, s9>;",
     "f32*4: Tx2*6 f32*4", "f16 bf16"},
    {"mma.sync.aligned.m16n8k8.row.col.f32.T.T.f32 " FOUR_RESULTS ", <s0, s1>, <s2>, <s3, s4, s5, s6>;",
     "f32*4: Tx2*3 f32*4", "f16 bf16"},
    {"mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 <d0, d1>, <s0, s1, s2, s3>, <s4, s5>, <s6, s7>;",
     "f16x2*2: f16x2*8"},
    {"mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 " FOUR_RESULTS
     ", <s0, s1, s2, s3>, <s4, s5>, <s6, s7, s8, s9>;",
     "f32*4: tf32*6 f32*4"},
    {"mma.sync.aligned.m16n8k32.row.col{|.satfinite}.s32.T.S.s32 " FOUR_RESULTS
     ", <s0, s1, s2, s3>, <s4, s5>, <s6, s7, s8, s9>;",
     "s32*4: b32*10", "s8 u8", "s8 u8"},
    {"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 <d0, d1>, <s0>, <s1>, <s2, s3>;", "f64*2: f64*4"},
    {FILL_SHARED "ldmatrix.sync.aligned.m8n8.x4{|.trans}.shared.b16 " FOUR_RESULTS ", [mine];",
     "b32*4: b32*8"},
    {FILL_SHARED "ldmatrix.sync.aligned.m8n8.x2{|.trans}.shared.b16 <d0, d1>, [mine+16];", "b32*2: b32*8"},
    {"stmatrix.sync.aligned.m8n8.x4{|.trans}.shared.b16 [mine], <s0, s1, s2, s3>; bar.sync 0; ld.shared.v4.b32 " FOUR_RESULTS
     ", [mine];",
     "b32*4: b32*4"},
    {"movmatrix.sync.aligned.m8n8.trans.b16", "b32: b32"},
    {FILL_SHARED "wmma.load{.a|.b}.sync.aligned{.row|.col}.m16n16k16.shared.f16 " EIGHT_RESULTS
                 ", [ours], 16; mov.b32 d4, 0; mov.b32 d5, 0; mov.b32 d6, 0; mov.b32 d7, 0;",
     "b32*8: b32*8"},
    {FILL_SHARED "wmma.load.c.sync.aligned{.row|.col}.m16n16k16.shared.f32 " EIGHT_RESULTS ", [ours], 16;",
     "b32*8: b32*8"},
    {WMMA("m16n16k16", ".T", "16", ".S", "16", "{.row|.col}", "16"), "f32*8: f16x2*8 zero*9", "row col",
     "row col"},
    {WMMA("m32n8k16", ".row", "16", ".row", "8", ".col", "32"), "f32*8: f16x2*8 zero*9"},
    {WMMA("m32n8k16", ".col", "32", ".col", "16", ".row", "8"), "f32*8: f16x2*8 zero*9"},
    {WMMA("m8n32k16", ".row", "16", ".row", "32", ".col", "8"), "f32*8: f16x2*8 zero*9"},
    {WMMA("m8n32k16", ".col", "8", ".col", "16", ".row", "32"), "f32*8: f16x2*8 zero*9"},
};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::vector<std::string> alternatives_of(const std::string& pattern) {
  std::vector<std::string> done;
  for (std::vector<std::string> open{pattern}; !open.empty();) {
    const std::string text = std::move(open.back());
    open.pop_back();
    const std::size_t begin = text.find('{');
    const std::size_t end = text.find('}');
    if (begin == std::string::npos) {
      // A pattern spells PTX's own braces and bars in another way.
      done.push_back(replaced(replaced(replaced(text, "<", "{"), ">", "}"), "\\", "|"));
      continue;
    }
    for (const auto choice :
         std::views::split(std::string_view(text).substr(begin + 1, end - begin - 1), '|'))
      open.push_back(text.substr(0, begin) + std::string(choice.begin(), choice.end()) +
                     text.substr(end + 1));
  }
  return done;
}

std::vector<std::string> operands_in(std::string_view list) {
  std::vector<std::string> all;
  for (const std::string_view word : words_of(list)) {
    const std::size_t star = word.find('*');
    all.insert(all.end(), star == std::string_view::npos ? 1 : std::stoul(std::string(word.substr(star + 1))),
               std::string(word.substr(0, star)));
  }
  return all;
}

void add_forms(const Pattern& pattern, std::string_view type, std::string_view second,
               std::vector<InstructionForm>& forms) {
  const auto with_types = [&](const char* text) { return replaced(replaced(text, "T", type), "S", second); };
  const std::string operands = with_types(pattern.operands);
  InstructionForm form{
      with_types(pattern.text), "", {}, operands_in(operands.substr(operands.find(':') + 1)), pattern.bound};
  for (const std::string& result : operands_in(operands.substr(0, operands.find(':'))))
    form.results.push_back(ptx::type_named(result));
  std::string in_order = " d0";
  for (std::size_t i = 0; i < form.sources.size(); ++i) in_order += fmt::format(", s{}", i);
  for (const std::string& text : alternatives_of(form.family)) {
    form.text = text.ends_with(';') ? text : text + in_order + ";";
    forms.push_back(form);
  }
}

}  // namespace

std::vector<InstructionForm> instruction_forms() {
  std::vector<InstructionForm> forms;
  for (const auto& patterns :
       {integer_patterns, float_patterns, conversion_patterns, memory_patterns, warp_patterns}) {
    for (const Pattern& pattern : patterns) {
      for (const std::string_view type : words_of(pattern.types)) {
        for (const std::string_view second : words_of(pattern.second_types))
          add_forms(pattern, type, second, forms);
      }
    }
  }
  return forms;
}

}  // namespace warpglass::test
