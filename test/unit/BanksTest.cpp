#include "cuda/Banks.h"

#include <gtest/gtest.h>

#include <fstream>

namespace warplint {
namespace {

// The table holds what the counters of an H100 showed for each of 2,200 warps.
TEST(Banks, ModelEqualsHardware) {
  std::ifstream table(TEST_DATA "/lane-tables.tsv");
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    std::istringstream fields(line);
    int64_t width = 0;
    std::string operation;
    LaneAddresses lanes{};
    BankCost measured;
    fields >> width >> operation;
    for (int64_t &lane : lanes)
      fields >> lane;
    ASSERT_TRUE(fields >> measured.wavefronts >> measured.ideal) << line;
    const BankCost cost = bankCost(lanes, width, operation == "load");
    EXPECT_EQ(cost.wavefronts, measured.wavefronts) << line;
    EXPECT_EQ(cost.ideal, measured.ideal) << line;
    if (cost.excess() > 0) {
      const auto [first, second] = collidingLanes(lanes, width, operation == "load");
      EXPECT_LT(first, second) << line;
    }
  }
  EXPECT_EQ(rows, 2200);
}

// test/gpu/measure_banks.py made the table on an H100.
TEST(Banks, MatricesAndCopiesAreServedLikeStores) {
  std::ifstream table(TEST_DATA "/instruction-lanes.tsv");
  std::string line;
  std::getline(table, line);
  int modelled = 0;
  while (std::getline(table, line)) {
    std::istringstream fields(line);
    std::string instruction;
    int64_t width = 0;
    LaneAddresses lanes{};
    int wavefronts = 0;
    int conflicts = 0;
    fields >> instruction >> width;
    for (int64_t &lane : lanes)
      fields >> lane;
    ASSERT_TRUE(fields >> wavefronts >> conflicts) << line;
    // Which is why the check passes it over.
    if (instruction.starts_with("cp.async.cg")) {
      EXPECT_EQ(conflicts, 0) << line;
      continue;
    }
    const BankCost cost = bankCost(lanes, width, false);
    EXPECT_EQ(cost.wavefronts, wavefronts) << line;
    EXPECT_EQ(cost.excess(), conflicts) << line;
    ++modelled;
  }
  EXPECT_EQ(modelled, 550);
}

} // namespace
} // namespace warplint
