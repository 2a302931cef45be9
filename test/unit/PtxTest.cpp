#include "Random.h"
#include "engine/evaluate/models/ptx/Syntax.h"

#include <gtest/gtest.h>

#include <array>

namespace warplint::ptx {
namespace {

TEST(Ptx, ReadsGuardsOperandsAndLabels) {
  const std::vector<Operation> code =
      parse("{ .reg .pred p; again: @!p ld.shared::cta.v2.b32 {%0, _}, [%1 + 0x10]; bra again; }");
  ASSERT_EQ(code.size(), 2U);
  EXPECT_EQ(code[0].instruction, Instruction::Load);
  EXPECT_TRUE(code[0].has("shared::cta"));
  EXPECT_TRUE(code[0].guard.value_or(Operand()).isNegated);
  ASSERT_EQ(code[0].operands.size(), 2U);
  EXPECT_EQ(code[0].operands[0].kind, Operand::Vector);
  EXPECT_EQ(code[0].operands[1].parts.at(0).parts.at(1).number, 16);
  EXPECT_EQ(code[1].target, 0U);
}

TEST(Ptx, KeepsTheLabelsOfBracesApart) {
  const std::vector<Operation> code = parse("{ L: bra L; } { L: bra L; } bra L;");
  ASSERT_EQ(code.size(), 3U);
  EXPECT_EQ(code[0].target, 0U);
  EXPECT_EQ(code[1].target, 1U);
  EXPECT_FALSE(code[2].target);
}

TEST(Ptx, GoesOnAfterWhatItCannotRead) {
  const std::vector<Operation> code = parse("st.b32 [%0] %1 ?; bar.sync 0;");
  ASSERT_EQ(code.size(), 2U);
  EXPECT_EQ(code[0].instruction, Instruction::Unlisted);
  EXPECT_EQ(code[1].instruction, Instruction::NamedBarrier);
}

/// What the interpreter relies on without a test.
bool isSound(const Operand &operand) {
  const bool hasParts = operand.kind >= Operand::Sum;
  return (!hasParts || !operand.parts.empty()) &&
         (operand.kind != Operand::Pair || operand.parts.size() == 2) &&
         std::ranges::all_of(operand.parts, isSound);
}

TEST(Ptx, TakesAnyText) {
  constexpr std::array pieces{"{",
                              "}",
                              "%{",
                              "%}",
                              "[",
                              "]",
                              "(",
                              ";",
                              ",",
                              ":",
                              "::",
                              "|",
                              "@",
                              "!",
                              "+",
                              "-",
                              "*",
                              "<",
                              ">",
                              " ",
                              "\n",
                              "//",
                              "/*",
                              "*/",
                              "%",
                              "%=",
                              "%0",
                              "%99999999999999999999",
                              "0x",
                              "0f3F800000",
                              "7U",
                              "p",
                              "_",
                              "L:",
                              "bra L",
                              ".reg",
                              ".",
                              "ld.b32 ",
                              "mbarrier.try_wait "};
  Random random(1);
  size_t operations = 0;
  for (int round = 0; round < 200'000; ++round) {
    std::string text;
    for (size_t length = random.below(24); length > 0; --length)
      text += random.below(16) == 0 ? std::string(1, static_cast<char>(random.below(256)))
                                    : random.pick(pieces);
    const std::vector<Operation> code = parse(text);
    ASSERT_LE(code.size(), text.size()) << text;
    for (const Operation &operation : code) {
      ASSERT_LE(operation.target.value_or(0), code.size()) << text;
      ASSERT_TRUE(std::ranges::all_of(operation.operands, isSound)) << text;
    }
    operations += code.size();
  }
  EXPECT_GT(operations, 200'000U);
  EXPECT_EQ(parse("ld " + std::string(100'000, '[')).size(), 1U);
}

} // namespace
} // namespace warplint::ptx
