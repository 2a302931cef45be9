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

} // namespace
} // namespace warplint
