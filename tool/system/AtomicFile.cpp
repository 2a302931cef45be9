#include "system/AtomicFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/stat.h>
#include <unistd.h>

namespace warplint {
namespace {

std::error_code writeAll(int descriptor, llvm::ArrayRef<llvm::StringRef> parts) {
  llvm::raw_fd_ostream out(descriptor, false, true);
  for (const llvm::StringRef part : parts)
    out << part;
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

} // namespace

std::error_code replaceFile(const std::filesystem::path &path,
                            llvm::ArrayRef<llvm::StringRef> parts, Durability durability) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
  struct stat old = {};
  const bool exists = !error && stat(real.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return std::make_error_code(S_ISDIR(old.st_mode) ? std::errc::is_a_directory
                                                     : std::errc::not_supported);
  // A rename would succeed on a file that is meant to be read-only.
  if (exists && (old.st_mode & S_IWUSR) == 0)
    return std::make_error_code(std::errc::permission_denied);
  int descriptor = -1;
  llvm::SmallString<256> temporary;
  if (!error)
    error = llvm::sys::fs::createUniqueFile(real.native() + ".%%%%%%%%.tmp", descriptor, temporary);
  if (error)
    return error;
  if (exists) {
    // Only root can give a file away, and then the group alone may still be kept.
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0)
      std::ignore = fchown(descriptor, static_cast<uid_t>(-1), old.st_gid);
    fchmod(descriptor, old.st_mode);
  }
  error = writeAll(descriptor, parts);
  if (!error && durability == Durability::OnDisk && fsync(descriptor) != 0)
    error = llvm::errnoAsErrorCode();
  if (close(descriptor) != 0 && !error)
    error = llvm::errnoAsErrorCode();
  if (!error)
    error = llvm::sys::fs::rename(temporary, real.native());
  if (error)
    unlink(temporary.c_str());
  return error;
}

} // namespace warplint
