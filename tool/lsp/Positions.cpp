#include "lsp/Positions.h"

#include "project/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace warplint {

namespace json = llvm::json;
using llvm::StringRef;

std::string pathOfUri(StringRef uri) {
  if (!uri.consume_front("file:"))
    return {};
  if (uri.consume_front("//"))
    uri = uri.substr(uri.find('/'));
  std::string path;
  for (; !uri.empty(); uri = uri.drop_front()) {
    uint8_t byte = uri.front();
    if (byte == '%' && uri.size() > 2 && llvm::tryGetHexFromNibbles(uri[1], uri[2], byte))
      uri = uri.drop_front(2);
    path += static_cast<char>(byte);
  }
  return path.starts_with('/') ? realPath(path).native() : "";
}

json::Value Positions::rangeOf(const Location &at) {
  const auto position = [&](unsigned line, unsigned column) {
    return json::Object{{"line", std::max(line, 1U) - 1},
                        {"character", sources.columnIn(unit, at.file, line, column) - 1}};
  };
  return json::Object{{"start", position(at.line, at.column)},
                      {"end", position(at.endLine, at.endColumn)}};
}

std::pair<unsigned, unsigned> Positions::read(const std::string &file,
                                              const json::Object *position) {
  const auto number = [&](StringRef key) {
    return static_cast<unsigned>(std::clamp<int64_t>(
        position != nullptr ? position->getInteger(key).value_or(0) : 0, 0, INT_MAX));
  };
  const StringRef line = sources.at(file, number("line") + 1);
  size_t bytes = 0;
  for (size_t units = 0; bytes < line.size() && units < number("character");) {
    const StringRef character = line.substr(bytes, llvm::getNumBytesForUTF8(line[bytes]));
    bytes += character.size();
    units += lengthIn(unit, character);
  }
  return {number("line") + 1, bytes + 1};
}

} // namespace warplint
