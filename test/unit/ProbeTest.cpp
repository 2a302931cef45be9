// The files in test/data are what compute-sanitizer and ncu of CUDA 13.0 printed on an H200.
#include "compile/Cache.h"
#include "compile/Cubin.h"
#include "compile/FixedSources.h"
#include "compile/Flags.h"
#include "compile/Symbols.h"
#include "system/Parallel.h"
#include "system/Text.h"
#include "trials/Edits.h"
#include "trials/Outputs.h"
#include "trials/Timing.h"
#include "trials/ToolOutput.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace warplint::probe {
namespace {

std::string recorded(const std::string &name) { return readFile(TEST_DATA "/" + name); }

TEST(Sanitizer, ReadsKindsAndLines) {
  const std::vector<SanitizerReport> reports = parseSanitizer(recorded("compute-sanitizer.txt"));
  ASSERT_EQ(reports.size(), 5U);
  EXPECT_EQ(reports[0].symptom, Symptom::Bounds);
  ASSERT_EQ(reports[0].lines.size(), 2U);
  EXPECT_EQ(reports[0].lines[0].file, "/project/cell-integral-early-fetch.bad.cu");
  EXPECT_EQ(reports[0].lines[0].line, 20);
  EXPECT_EQ(reports[0].lines[1].line, 26);
  EXPECT_EQ(reports[0].allocationBytes, 1028);
  EXPECT_EQ(reports[0].distance, 125);
  EXPECT_EQ(reports[1].symptom, Symptom::Alignment);
  EXPECT_EQ(reports[2].distance, 139'855'006'793'728);
  EXPECT_EQ(reports[3].symptom, Symptom::SharedRace);
  ASSERT_EQ(reports[3].lines.size(), 2U);
  EXPECT_EQ(reports[3].lines[1].line, 21);
  EXPECT_EQ(reports[4].symptom, Symptom::Barrier);
}

TEST(Profile, ReadsCountersByLine) {
  const std::vector<LineCounters> lines = parseProfile(recorded("ncu.csv"));
  const auto line =
      std::ranges::find(lines, 8, [](const LineCounters &one) { return one.place.line; });
  ASSERT_NE(line, lines.end());
  EXPECT_EQ(line->place.file, "/project/others.cu");
  EXPECT_EQ(line->sharedWavefronts, 1024);
  EXPECT_EQ(line->idealWavefronts, 32);
  EXPECT_EQ(line->sectors, 128);
  EXPECT_EQ(line->idealSectors, 128);
}

TEST(ToolOutput, SurvivesBeingCutShort) {
  const std::string sanitizer = recorded("compute-sanitizer.txt");
  const std::string profile = recorded("ncu.csv");
  for (size_t length = 0; length < sanitizer.size(); length += 7)
    EXPECT_LE(parseSanitizer(sanitizer.substr(0, length)).size(), 5U);
  for (size_t length = 0; length < profile.size(); length += 97)
    EXPECT_LE(parseProfile(profile.substr(0, length)).size(), parseProfile(profile).size());
}

TEST(Compiler, PassesOnlyListedFlags) {
  const std::vector<std::string> expected{"-I",           "my include", "-D",
                                          "NAME=\"a b\"", "-std",       "c++20"};
  EXPECT_EQ(sourceFlags({"-Imy include", "-DNAME=\"a b\"", "-std=gnu++20"}), expected);
  for (const char *flag : {"-Xcompiler=-fplugin=x.so", "-ccbin=x", "--run", "-DA=$(x)", "-DA=`x`",
                           "-DA=\";x;\"", "-I-Xcompiler", "-DA\nx", "-I", "x.cu"})
    EXPECT_THROW(sourceFlags({flag}), Obstacle) << flag;
}

TEST(Compiler, KeepsFlagsThatChangeTheCode) {
  const std::vector<std::string> kept{"-maxrregcount=64",
                                      "-G",
                                      "-use_fast_math",
                                      "-fmad=false",
                                      "-Xptxas=-O1",
                                      "-Xptxas=-dlcm=cg",
                                      "-Xptxas=--maxrregcount",
                                      "-Xptxas=40"};
  EXPECT_EQ(codeFlags(kept), kept);
  EXPECT_TRUE(codeFlags({"-Xptxas=-v", "-Xptxas=--warn-on-spills"}).empty());
  for (const char *flag : {"-Xptxas=-o", "-Xptxas=--options-file=x", "-Xptxas=-O3,-o,x", "--run",
                           "-maxrregcount=1;x", "-Xptxas=-dlcm=$x"})
    EXPECT_THROW(codeFlags({flag}), Obstacle) << flag;
}

TEST(Compiler, TakesTheLinkersFigures) {
  const std::vector<CompiledKernel> kernels = parseFigures(
      "ptxas info    : Compiling entry function '_Z1kPf' for 'sm_90'\n"
      "ptxas info    : Function properties for _Z1kPf\n"
      "    8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\n"
      "ptxas info    : Used 24 registers, used 1 barriers, 128 bytes smem\n"
      "ptxas info    : Function properties for _Z6helperv\n"
      "    800 bytes stack frame, 400 bytes spill stores, 0 bytes spill loads\n"
      "nvlink info    : Function properties for '_Z1kPf':\n"
      "nvlink info    : used 90 registers, used 1 barriers, 48 stack, 128 bytes smem\n");
  ASSERT_EQ(kernels.size(), 1U);
  EXPECT_EQ(kernels[0].architecture, "sm_90");
  EXPECT_EQ(kernels[0].registers, 90);
  EXPECT_EQ(kernels[0].stackBytes, 48);
  EXPECT_EQ(kernels[0].spillStores, 4);
  EXPECT_EQ(kernels[0].staticSharedBytes, 128);
}

const char *const module = R"(.address_size 64
.extern .func  (.param .b32 func_retval0) _ZN2ns5otherEv
;
.extern .shared .align 16 .b8 unused[];
.func used(
)
{
	.loc	1 2 1
	st.u32 	[%rd1], 1;
}
.func idle(
)
{
	atom.global.exch.b32 	%r1, [%rd1], 1;
}
.visible .entry k(
)
{
	.shared .align 4 .b8 tile[64];
	.loc	1 7 3
	.loc	2 40 9, function_name $L__info_string0, inlined_at 1 7 3
	@!%p1 ld.global.v2.f32 	{%f1, %f2}, [%rd2+8];
	mov.u32 	%r2, tile;
	atom.global.add.u32 	%r1, [%rd1], %r10;
	call.uni 
	used, 
	(
	);
}
	.file	1 "/a b/k.cu"
	.file	2 "/library.h"
)";

TEST(Listing, HasTheKernelAndWhatItCalls) {
  const Listing listing(module, "k");
  const std::vector<Instruction> instructions = listing.instructions();
  ASSERT_EQ(instructions.size(), 5U);
  EXPECT_TRUE(isPlainStore(instructions[0], "global"));
  const Instruction &load = instructions[1];
  EXPECT_EQ(load.operands, (std::vector<std::string>{"{%f1, %f2}", "[%rd2+8]"}));
  ASSERT_EQ(load.lines.size(), 2U);
  EXPECT_EQ(load.lines[1].file, "/a b/k.cu");
  EXPECT_EQ(load.lines[1].line, 7);
  EXPECT_EQ(listing.variablesIn(".shared"),
            std::vector<std::string>{".shared .align 4 .b8 tile[64];"});
  EXPECT_FALSE(listensToOthers({listing}));
  EXPECT_TRUE(listensToOthers({Listing(module, "")}));
}

TEST(Listing, KeepsTheGuardOfWhatItReplaces) {
  Listing listing(module, "k");
  EXPECT_EQ(
      listing.replace([](const Instruction &one) { return one.is("ld") ? leftOut(one) : ""; }), 1U);
  EXPECT_TRUE(has(listing.text(), "@%p1 bra warplint_skip;\n\nmov.b32 %f1, 0;\nmov.b32 %f2, 0;\n"));
  EXPECT_FALSE(has(listing.text(), "ld.global"));
}

TEST(Symbols, NamesWhatIsMissing) {
  Symbols symbols(module);
  EXPECT_EQ(identifierOf(symbols.missing().value_or("")), "other");
  symbols.add(".visible .func  (.param .b32 func_retval0) _ZN2ns5otherEv(\n");
  EXPECT_FALSE(symbols.needsLinking());
  EXPECT_EQ(identifierOf("_ZZ1kPiE5state"), "state");
}

TEST(FixedSources, EditsFilesAsTheyAreSaved) {
  const Fix fix{
      .edits = {{{"a", 1, 2, 1, 3}, "X"}, {{"a", 2, 1, 2, 1}, "new\n"}, {{"b", 1, 1, 1, 1}, "\n"}}};
  EXPECT_EQ(withEdits("\xEF\xBB\xBFone\r\ntwo\r\n", "a", fix), "\xEF\xBB\xBFoXe\r\nnew\ntwo\r\n");
  EXPECT_EQ(lineAfter(fix, "a", 1), 1U);
  EXPECT_EQ(lineAfter(fix, "a", 2), 3U);
  EXPECT_THROW(withEdits("\xE9ne\ntwo", "a", fix), Obstacle);
  EXPECT_THROW(withEdits("one", "a", fix), Obstacle);
}

TEST(Outputs, DifferByMoreThanRounding) {
  const auto differ = [](std::vector<float> left, std::vector<float> right, bool holdsReals) {
    const auto outputOf = [&](std::vector<float> &numbers) {
      return Output({reinterpret_cast<char *>(numbers.data()), numbers.size() * sizeof(float)},
                    {.width = sizeof(float), .holdsReals = holdsReals});
    };
    return outputOf(left).differencesFrom(outputOf(right));
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(differ({1000, 1e-5F, infinity}, {1000.001F, 2e-5F, infinity}, true), 0U);
  EXPECT_EQ(differ({1000, 1e-5F}, {1000.001F, 2e-5F}, false), 2U);
  EXPECT_EQ(differ({1000, 1, 1}, {1001, infinity, infinity * 0}, true), 3U);
}

TEST(Timing, GivesQuartiles) {
  const Spread spread = spreadOf({5, 1, 4, 2, 300});
  EXPECT_EQ((std::array{spread.low, spread.median, spread.high}), (std::array{2.0, 4.0, 5.0}));
}

TEST(Cache, MakesAnEntryAgainOnlyIfSomethingChanged) {
  Scratch scratch;
  const std::string input = scratch.newFile(".h");
  writeFile(input, "one");
  Cache cache(scratch.newFile(""), scratch);
  int made = 0;
  const auto make = [&](const std::filesystem::path &folder) {
    writeFile(folder / "product", std::to_string(++made));
    return std::vector{input};
  };
  const auto product = [&](const char *key) {
    return readFile(cache.entry(key, make) / "product");
  };
  EXPECT_EQ(product("a"), "1");
  EXPECT_EQ(product("a"), "1");
  EXPECT_EQ(product("b"), "2");
  writeFile(input, "longer");
  EXPECT_EQ(product("a"), "3");
  writeFile(cache.entry("a", make) / "product", "");
  EXPECT_EQ(product("a"), "4");
}

TEST(Parallel, MakesEachValueOnce) {
  Memo<int> memo;
  std::atomic<int> made = 0;
  std::atomic<int> refused = 0;
  const auto ask = [&] {
    memo.get("value", [&] { return ++made; });
    try {
      memo.get("obstacle", [&]() -> int { throw Obstacle(std::to_string(++made)); });
    } catch (const Obstacle &) {
      ++refused;
    }
  };
  runAll(std::vector<std::function<void()>>(50, ask), 8);
  EXPECT_EQ(made, 2);
  EXPECT_EQ(refused, 50);
}

TEST(Process, EndsWhatHasSaidEnough) {
  const Limits limits{.endsEarly = [](const std::string &output) { return has(output, "enough"); }};
  const Outcome outcome = run({findTool("sh"), "-c", "echo enough; sleep 600"}, limits);
  EXPECT_EQ(outcome.output, "enough\n");
  EXPECT_FALSE(outcome.hasTimedOut);
}

TEST(Process, EndsWhatRunsTooLongOrGrowsTooLarge) {
  EXPECT_TRUE(run({findTool("sleep"), "600"}, {std::chrono::seconds(1)}).hasTimedOut);
  EXPECT_EQ(run({findTool("echo"), "$HOME"}, {}).output, "$HOME\n");
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "memory is not limited under AddressSanitizer";
#endif
  EXPECT_NE(run({findTool("dd"), "if=/dev/zero", "of=/dev/null", "bs=256M", "count=1"},
                {std::chrono::seconds(60), 64})
                .failure,
            "");
}

} // namespace
} // namespace warplint::probe
