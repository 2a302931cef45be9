#include "engine/ir/Image.h"

#include <llvm/Support/ErrorHandling.h>

#include <sys/mman.h>

namespace warplint::ir {
namespace {

/// Only addresses are set aside; memory is taken a piece at a time.
constexpr size_t reserved = size_t{1} << 30;
constexpr size_t piece = size_t{1} << 20;

Image *&imageInProgress() {
  static Image *image = nullptr;
  return image;
}

} // namespace

void noteReference(const void *place) {
  Image &image = *imageInProgress();
  image.references.push_back(static_cast<const char *>(place) - image.bytes().data());
}

Image::Image()
    : start(static_cast<char *>(
          mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (start == MAP_FAILED)
    llvm::report_bad_alloc_error("no room for a module");
  imageInProgress() = this;
}

Image::~Image() { munmap(start, reserved); }

void *Image::allocate(size_t size, size_t alignment) {
  const size_t offset = llvm::alignTo(used, alignment);
  used = offset + size;
  if (used > usable) {
    usable = llvm::alignTo(used, piece);
    if (usable > reserved || mprotect(start, usable, PROT_READ | PROT_WRITE) != 0)
      llvm::report_bad_alloc_error("no room for a module");
  }
  if (size > 0)
    pieces.emplace_back(offset, size);
  return start + offset;
}

llvm::ArrayRef<char> Image::text(llvm::StringRef characters) {
  const auto [entry, isNew] = texts.try_emplace(characters);
  if (isNew)
    entry->second = map<char>(characters, [](char &copy, char original) { copy = original; });
  return entry->second;
}

} // namespace warplint::ir
