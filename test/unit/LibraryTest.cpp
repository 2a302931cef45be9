#include "cuda/Library.h"
#include "cuda/Api.h"
#include "cuda/Instructions.h"
#include "cuda/Routines.h"

#include <gtest/gtest.h>

#include <regex>
#include <set>

namespace warplint {
namespace {

using Names = std::vector<std::string>;

TEST(Library, ListsTheVariantsOfAFamily) {
  EXPECT_EQ(variantsOf("min"), Names{"min"});
  EXPECT_EQ(variantsOf("{,u}min{,f}"), (Names{"min", "umin", "minf", "uminf"}));
  EXPECT_EQ(variantsOf("a{b{1,2},c}"), (Names{"ab1", "ab2", "ac"}));
}

TEST(Library, NamesEachFunctionOnceAndFindsIt) {
  const std::regex form(R"(((?:\w+::)*)(\*|~?\w+|operator(?:[^\w\s/]+| \w+(?: \*)?))(?:/(\d+))?)");
  std::set<std::string> seen;
  for (const LibraryRow &row : libraryRows()) {
    for (const std::string &name : variantsOf(row.names)) {
      EXPECT_TRUE(seen.insert(name).second) << name;
      std::smatch parts;
      ASSERT_TRUE(std::regex_match(name, parts, form)) << name;
      const size_t parameters = parts[3].matched ? std::stoul(parts[3]) : 99;
      EXPECT_EQ(findModel(parts.str(1), parts.str(2), parameters), &row.model) << name;
    }
  }
}

// The models index the arguments without a test.
TEST(Library, BufferUsesStayWithinTheParameters) {
  for (const LibraryRow &row : libraryRows()) {
    const auto *buffers = std::get_if<model::Buffers>(&row.model);
    for (const std::string &name : buffers != nullptr ? variantsOf(row.names) : Names()) {
      ASSERT_NE(name.find('/'), std::string::npos) << name;
      const size_t parameters = std::stoul(name.substr(name.find('/') + 1));
      for (const model::BufferUse &use : buffers->uses) {
        EXPECT_LT(use.buffer, parameters) << name;
        for (const size_t factor : use.factors)
          EXPECT_LT(factor, parameters) << name;
      }
    }
  }
}

TEST(Library, MatchesWholeNamesOnly) {
  EXPECT_NE(findModel("", "atomicAdd", 2), nullptr);
  EXPECT_EQ(findModel("", "atomicAdder", 2), nullptr);
  EXPECT_EQ(findModel("vendor::", "atomicAdd", 2), nullptr);
  EXPECT_EQ(findModel("std::", "min", 3), nullptr);
  EXPECT_TRUE(isWalked(findModel("std::array::", "size", 0)));
  EXPECT_FALSE(isWalked(findModel("std::array::", "fill", 1)));
  EXPECT_TRUE(hasHint("cudnnDestroyDropoutDescriptor", NameHint::Releases));
  EXPECT_FALSE(hasHint("cuGraphFreeze", NameHint::Releases));
}

TEST(Routines, NameOnlyTheirOwnParameters) {
  for (const Routine &routine : routines())
    for (const Operand &operand : routine.operands)
      for (const std::string_view name :
           {operand.name, operand.rows, operand.columns, operand.step, operand.transposedBy})
        EXPECT_TRUE(name.empty() || routine.indexOf(name) ||
                    (routine.planType && (name == "whole" || name == "half")))
            << routine.names << ": " << name;
}

TEST(Instructions, AreNamedOnceAndFoundByTheirLongestStart) {
  std::set<std::string> seen;
  for (const InstructionRow &row : instructionRows()) {
    for (const std::string &name : variantsOf(row.names)) {
      EXPECT_TRUE(seen.insert(name).second) << name;
      EXPECT_EQ(findInstruction(name + ".b32"), row.instruction) << name;
    }
  }
  EXPECT_EQ(findInstruction("bar.warp.sync"), Instruction::WarpBarrier);
  EXPECT_EQ(findInstruction("bar.arrive"), Instruction::NamedBarrier);
  EXPECT_EQ(findInstruction("ldx.global"), Instruction::Unlisted);
  EXPECT_EQ(findInstruction(""), Instruction::Unlisted);
}

} // namespace
} // namespace warplint
