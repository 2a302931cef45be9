#include "project/Source.h"
#include "project/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <bit>
#include <iconv.h>
#include <llvm/Support/Path.h>
#include <map>

namespace warplint {
namespace {

using llvm::StringRef;

constexpr size_t sniffedBytes = 4096;

/// The byte order mark that UTF-16 without one should have had: code is ASCII, so every other byte
/// is zero.
StringRef missingMark(StringRef bytes) {
  const StringRef start = bytes.take_front(sniffedBytes);
  std::array<size_t, 2> zeros{};
  for (size_t index = 0; index < start.size(); ++index)
    zeros[index % 2] += start[index] == '\0' ? 1 : 0;
  if (bytes.size() % 2 != 0 || std::max(zeros[0], zeros[1]) * 4 <= start.size() ||
      std::min(zeros[0], zeros[1]) * 32 > start.size())
    return {};
  return zeros[1] > zeros[0] ? "\xFF\xFE" : "\xFE\xFF";
}

/// Chinese text has runs of high bytes; in Western text they stand alone between letters.
bool looksLikeGbk(StringRef bytes) {
  size_t high = 0;
  size_t paired = 0;
  for (size_t index = 0; index + 1 < bytes.size(); ++index) {
    if (llvm::isASCII(bytes[index]))
      continue;
    ++high;
    paired += llvm::isASCII(bytes[++index]) ? 0 : 1;
  }
  return paired * 2 > high;
}

std::optional<std::string> convert(std::string bytes, const char *from, const char *to) {
  iconv_t converter = iconv_open(to, from);
  if (std::bit_cast<intptr_t>(converter) == -1)
    return std::nullopt;
  std::string text(bytes.size() * 4, '\0');
  char *in = bytes.data();
  char *out = text.data();
  size_t inLeft = bytes.size();
  size_t outLeft = text.size();
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  text.resize(text.size() - outLeft);
  return inLeft == 0 ? std::optional(text) : std::nullopt;
}

/// By real path.
std::map<std::filesystem::path, std::string> unsavedFiles;

/// In GBK the second byte of a character can be a backslash, which would continue a comment.
std::string fromLegacyEncoding(StringRef bytes) {
  if (looksLikeGbk(bytes))
    if (std::optional<std::string> text = convert(bytes.str(), "GB18030", "UTF-8"))
      return *text;
  std::string text;
  for (const unsigned char latin : bytes.bytes()) {
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> encoded{};
    char *end = encoded.data();
    llvm::ConvertCodePointToUTF8(latin, end);
    text.append(encoded.data(), end);
  }
  return text;
}

llvm::Error tooLarge() {
  return llvm::createStringError("it is larger than the limit of " +
                                 llvm::Twine(largestSourceBytes >> 20) + " MiB");
}

} // namespace

llvm::Expected<std::string> decodeSource(StringRef bytes) {
  if (bytes.size() > largestSourceBytes)
    return tooLarge();
  std::string text;
  const bool isUtf32 = bytes.starts_with(StringRef("\xFF\xFE\0\0", 4)) ||
                       bytes.starts_with(StringRef("\0\0\xFE\xFF", 4));
  const bool hasMark = isUtf32 || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (const StringRef mark = hasMark ? "" : missingMark(bytes); hasMark || !mark.empty()) {
    const std::string marked = (mark + bytes).str();
    const llvm::ArrayRef<char> units(marked.data(), marked.size());
    const bool isConverted = marked.size() % (isUtf32 ? 4 : 2) == 0 &&
                             (isUtf32 ? llvm::convertUTF32ToUTF8String(units, text)
                                      : llvm::convertUTF16ToUTF8String(units, text));
    if (!isConverted)
      return llvm::createStringError(isUtf32 ? "it is not valid UTF-32" : "it is not valid UTF-16");
  } else {
    bytes.consume_front("\xEF\xBB\xBF");
    text = llvm::json::isUTF8(bytes) ? bytes.str() : fromLegacyEncoding(bytes);
  }
  // DOS editors end a file with Ctrl-Z, and some tools pad it with zeros.
  text.resize(StringRef(text).rtrim(StringRef("\x1A\0", 2)).size());
  if (StringRef(text).contains('\0'))
    return llvm::createStringError("it is a binary file");
  return text;
}

llvm::Expected<std::string> readBytes(const std::string &path) {
  if (const std::string *unsaved = unsavedBytes(path))
    return *unsaved;
  llvm::sys::fs::file_status status;
  if (const std::error_code error = llvm::sys::fs::status(path, status))
    return llvm::createStringError("it cannot be read: " + error.message());
  if (!llvm::sys::fs::is_regular_file(status))
    return llvm::createStringError("it is not a regular file");
  if (status.getSize() > largestSourceBytes)
    return tooLarge();
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createStringError("it cannot be read: " + file.getError().message());
  return (*file)->getBuffer().str();
}

llvm::Expected<std::string> readSource(const std::string &path) {
  llvm::Expected<std::string> bytes = readBytes(path);
  return bytes ? decodeSource(*bytes) : bytes.takeError();
}

std::optional<std::string> Encoding::encode(StringRef text) const {
  return convert(text.str(), "UTF-8", name);
}

std::optional<Encoding> Encoding::of(StringRef bytes, StringRef text) {
  for (const char *name :
       {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "ISO-8859-1", "GB18030"}) {
    Encoding encoding{name, {}, {}};
    StringRef rest = bytes;
    if (const std::string mark = encoding.encode("\uFEFF").value_or(""); rest.consume_front(mark))
      encoding.mark = mark;
    if (const std::optional<std::string> body = encoding.encode(text);
        body && rest.consume_front(*body)) {
      encoding.padding = rest;
      return encoding;
    }
  }
  return std::nullopt;
}

void setUnsaved(const std::filesystem::path &path, std::optional<std::string> bytes) {
  if (bytes)
    unsavedFiles[realPath(path)] = std::move(*bytes);
  else
    unsavedFiles.erase(realPath(path));
}

const std::string *unsavedBytes(const std::string &path) {
  // Resolving every header's path would cost more than reading it.
  const bool mayBeOne = llvm::any_of(unsavedFiles,
                                     [&](const auto &entry) {
                                       return llvm::sys::path::filename(entry.first.native()) ==
                                              llvm::sys::path::filename(path);
                                     }) ||
                        (!unsavedFiles.empty() && !StringRef(path).starts_with("/usr/") &&
                         llvm::sys::fs::is_symlink_file(path));
  const auto found = mayBeOne ? unsavedFiles.find(realPath(path)) : unsavedFiles.end();
  return found != unsavedFiles.end() ? &found->second : nullptr;
}

} // namespace warplint
