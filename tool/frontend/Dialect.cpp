#include "frontend/Dialect.h"

#include "frontend/HostGroups.h"
#include "frontend/Words.h"

#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace warplint {
namespace {

using namespace clang;

/// The number of words from `first` on that spell three of `angle`, or zero.
size_t chevronAt(ArrayRef<Word> words, size_t first, char angle) {
  size_t angles = 0;
  size_t next = first;
  for (; next < words.size() && angles < 3 &&
         words[next].text.find_first_not_of(angle) == StringRef::npos;
       ++next)
    angles += words[next].text.size();
  return angles == 3 ? next - first : 0;
}

void closeUp(std::string &text, ArrayRef<Word> pieces) {
  const char angle = pieces.front().text.front();
  if (pieces.front().offset + 3 > text.find('\n', pieces.front().offset))
    return;
  for (const Word &piece : pieces)
    text.replace(piece.offset, piece.text.size(), piece.text.size(), ' ');
  text.replace(pieces.front().offset, 3, 3, angle);
}

/// nvcc takes `{16, 16}` for a grid or a block, where Clang wants a type before it. `$` is `dim3`
/// in the room of one blank.
void typeBraces(std::string &text, ArrayRef<Word> settings) {
  int depth = 0;
  for (const auto &[index, word] : llvm::enumerate(settings)) {
    if (word.kind == tok::l_brace && depth == 0 &&
        (index == 0 || settings[index - 1].kind == tok::comma)) {
      const size_t blank = text.find_first_of(" }\n", word.offset - 1);
      if (blank + 1 == word.offset && text[blank] == ' ')
        text[blank] = '$';
      else if (blank != std::string::npos && text[blank] == ' ')
        text.replace(word.offset, blank + 1 - word.offset,
                     "$" + text.substr(word.offset, blank - word.offset));
    }
    depth += (word.kind == tok::l_paren || word.kind == tok::l_brace ? 1 : 0) -
             (word.kind == tok::r_paren || word.kind == tok::r_brace ? 1 : 0);
  }
}

/// Visual Studio formats a launch as `kernel << <grid, block >> > (arguments)`.
void joinChevrons(std::string &text, ArrayRef<Word> words) {
  for (size_t open = 1; open < words.size(); ++open) {
    const size_t opening = chevronAt(words, open, '<');
    if (opening == 0 || words[open - 1].text == "operator")
      continue;
    int depth = 0;
    for (size_t close = open + opening;
         close < words.size() && depth >= 0 && words[close].kind != tok::semi; ++close) {
      depth +=
          (words[close].kind == tok::l_paren ? 1 : 0) - (words[close].kind == tok::r_paren ? 1 : 0);
      const size_t closing = depth == 0 ? chevronAt(words, close, '>') : 0;
      if (closing == 0 ||
          (close + closing < words.size() && words[close + closing].text.starts_with(">")))
        continue;
      typeBraces(text, words.slice(open + opening, close - open - opening));
      closeUp(text, words.slice(open, opening));
      closeUp(text, words.slice(close, closing));
      open = close;
      break;
    }
  }
}

/// nvcc ignores `#pragma unroll` before anything but a loop; Clang drops the statement.
void dropStrayUnrolls(std::string &text, ArrayRef<Word> words) {
  for (size_t index = 0; index + 3 < words.size(); ++index) {
    if (words[index].kind != tok::hash || words[index + 1].text != "pragma" ||
        words[index + 2].text != "unroll")
      continue;
    const size_t lineEnd = std::min(text.find_first_of("\r\n", words[index].offset), text.size());
    const auto *next =
        llvm::partition_point(words, [&](const Word &word) { return word.offset < lineEnd; });
    if (next == words.end() || text[lineEnd - 1] == '\\')
      continue;
    // A macro or a conditional may still lead to a loop.
    const bool mayBeLoop = llvm::is_contained({"for", "while", "do", "#"}, next->text) ||
                           (next->kind == tok::raw_identifier && next->text.upper() == next->text);
    if (!mayBeLoop)
      text.replace(words[index].offset, 2, "//");
  }
}

/// nvcc lets inline PTX name a register as `%laneid`, where Clang wants `%%laneid`, and does not
/// insist on commas between operands.
void tightenAssembly(std::string &text, ArrayRef<Word> words) {
  enum class Part : uint8_t { None, Template, Operands };
  Part part = Part::None;
  for (const auto &[previous, word] : llvm::zip(words, words.drop_front(words.empty() ? 0 : 1))) {
    if (previous.text == "asm" || previous.text == "__asm__" || previous.text == "__asm")
      part = Part::Template;
    else if (word.kind == tok::semi)
      part = Part::None;
    else if (part == Part::Template && (word.kind == tok::colon || word.kind == tok::coloncolon))
      part = Part::Operands;
    if (word.kind != tok::string_literal)
      continue;
    if (part == Part::Operands && previous.kind == tok::r_paren && text[word.offset - 1] == ' ')
      text[word.offset - 1] = ',';
    for (size_t at = word.offset; part == Part::Template && at + 2 < word.end(); ++at) {
      if (text[at] != '%')
        continue;
      ++at;
      if (llvm::isAlpha(text[at]) && !llvm::isDigit(text[at + 1]))
        text[at - 1] = '_';
    }
  }
}

/// `texture<float> name;` at the start of a declaration is a texture reference, which toolkit 12
/// dropped.
void renameTextures(std::string &text, ArrayRef<Word> words) {
  const auto isDeclared = [](const Word &before, const Word &word) {
    return word.text == "texture" && (before.text == "struct" || before.text == "class");
  };
  for (const auto &[before, word] : llvm::zip(words, words.drop_front(words.empty() ? 0 : 1)))
    if (isDeclared(before, word))
      return;
  for (size_t index = 0; index + 2 < words.size(); ++index) {
    const StringRef element = words[index + 2].text.rtrim("1234");
    if (words[index].text == "texture" && words[index + 1].kind == tok::less &&
        (index == 0 || words[index - 1].kind != tok::coloncolon) &&
        llvm::is_contained({"float", "int", "uint", "unsigned", "char", "uchar", "short", "ushort"},
                           element))
      text[words[index].offset] = '$';
  }
}

} // namespace

void adaptDialect(std::string &text) {
  revealHostGroups(text, DeviceAlternatives::Win);
  const StringRef view = text;
  if (!view.contains("<<") && !view.contains("< <") && !view.contains("unroll") &&
      !view.contains("asm") && !view.contains("texture"))
    return;
  const std::string original = text;
  const std::vector<Word> words = wordsOf(original);
  joinChevrons(text, words);
  dropStrayUnrolls(text, words);
  tightenAssembly(text, words);
  renameTextures(text, words);
}

void restoreDeviceProperties(std::string &driverTypes) {
  const size_t name = driverTypes.find("__device_builtin__ cudaDeviceProp");
  const size_t brace = driverTypes.find('{', name);
  if (brace != std::string::npos && driverTypes.find(" computeMode;", brace) == std::string::npos)
    driverTypes.insert(
        driverTypes.find("};", brace),
        "int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled, "
        "maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;");
}

} // namespace warplint
