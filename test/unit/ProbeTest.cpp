// The files in test/data are what compute-sanitizer and ncu of CUDA 13.0 printed on an H200.
#include "Compiler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

namespace warplint::probe {
namespace {

std::string recorded(const std::string &name) {
  std::ifstream file(TEST_DATA "/" + name);
  return {std::istreambuf_iterator<char>(file), {}};
}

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

TEST(Compiler, KnowsWhatRegistersAllow) {
  EXPECT_EQ(mostThreadsWith(106), 512);
  EXPECT_EQ(mostThreadsWith(64), 1024);
  EXPECT_EQ(mostThreadsWith(65), 896);
}

TEST(Compiler, PassesOnlyListedFlags) {
  const std::vector<std::string> expected{"-I",           "my include", "-D",
                                          "NAME=\"a b\"", "-std",       "c++20"};
  EXPECT_EQ(nvccFlags({"-Imy include", "-DNAME=\"a b\"", "-std=gnu++20"}), expected);
  for (const char *flag : {"-Xcompiler=-fplugin=x.so", "-ccbin=x", "--run", "-DA=$(x)", "-DA=`x`",
                           "-DA=\";x;\"", "-I-Xcompiler", "-DA\nx", "-I", "x.cu"})
    EXPECT_THROW(nvccFlags({flag}), Obstacle) << flag;
}

TEST(Process, EndsWhatRunsTooLongOrGrowsTooLarge) {
  EXPECT_TRUE(run({findTool("sleep"), "600"}, {std::chrono::seconds(1)}).hasTimedOut);
  EXPECT_EQ(run({findTool("echo"), "$HOME"}, {}).output, "$HOME\n");
  EXPECT_NE(run({findTool("dd"), "if=/dev/zero", "of=/dev/null", "bs=256M", "count=1"},
                {std::chrono::seconds(60), 64})
                .failure,
            "");
}

} // namespace
} // namespace warplint::probe
