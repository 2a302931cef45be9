#include "report/SourceLines.h"

#include "project/Source.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace warplint {

using llvm::StringRef;

std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_until([](char one) { return one == '\n' || one == '\r'; }));
    text = text.drop_front(lines.back().size());
    if (!text.consume_front("\r\n"))
      text = text.substr(1);
  }
  return lines;
}

size_t lengthIn(CodeUnit unit, StringRef text) {
  if (unit == CodeUnit::Utf8)
    return text.size();
  size_t length = 0;
  for (const unsigned char byte : text.bytes()) {
    const bool continues = (byte & 0xC0) == 0x80;
    const bool needsPair = byte >= 0xF0 && unit == CodeUnit::Utf16;
    length += (continues ? 0 : 1) + (needsPair ? 1 : 0);
  }
  return length;
}

Shown show(StringRef bytes) {
  constexpr size_t tabWidth = 8;
  Shown shown;
  while (!bytes.empty()) {
    const StringRef character = bytes.take_front(llvm::getNumBytesForUTF8(bytes.front()));
    const int width = llvm::sys::unicode::columnWidthUTF8(character);
    if (character == "\t") {
      const size_t spaces = tabWidth - (shown.columns % tabWidth);
      shown.text.append(spaces, ' ');
      shown.columns += spaces;
    } else {
      shown.text += width < 0 ? "\uFFFD" : character;
      shown.columns += width < 0 ? 1 : width;
    }
    bytes = bytes.drop_front(width < 0 ? 1 : character.size());
  }
  return shown;
}

llvm::ArrayRef<StringRef> SourceLines::of(const std::string &file) {
  const auto [entry, isNew] = files.try_emplace(file);
  auto &[text, lines] = entry->second;
  if (isNew) {
    text = llvm::expectedToOptional(readSource(file)).value_or("");
    lines = splitLines(text);
  }
  return lines;
}

StringRef SourceLines::at(const std::string &file, unsigned line) {
  const llvm::ArrayRef<StringRef> lines = of(file);
  return line == 0 || line > lines.size() ? StringRef() : lines[line - 1];
}

unsigned SourceLines::columnIn(CodeUnit unit, const std::string &file, unsigned line,
                               unsigned column) {
  const StringRef text = at(file, line);
  const size_t bytes = std::max(column, 1U) - 1;
  return 1 + (bytes > text.size() ? bytes : lengthIn(unit, text.take_front(bytes)));
}

} // namespace warplint
