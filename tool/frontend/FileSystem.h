// The files as Clang sees them: the embedded headers, over the real files decoded and adapted.
#pragma once

#include "cache/Inputs.h"
#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {

/// No real file is below it.
inline constexpr std::string_view virtualRoot = "/<warplint>";

/// Where the embedded headers appear.
inline constexpr std::string_view embeddedRoot = "/<warplint>/headers";

/// Every header of PyTorch appears here, and includes our stand-in for them all.
inline constexpr std::string_view standInRoot = "/<warplint>/stand-ins";

class AdaptingFileSystem;

class SourceFiles {
public:
  /// Files under `untouchedFolders` are passed through as they are, which is faster. Each real path
  /// that is looked at goes to `inputs`.
  SourceFiles(std::vector<std::string> untouchedFolders, Inputs &inputs);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> system() const { return all; }
  bool isFile(const std::string &path) const;
  /// A real file's text as Clang will get it. Changes to it are seen by a parse that starts later.
  std::string &textOf(const std::string &path);
  /// Adds a file that exists nowhere else. The contents must stay alive, with a null after them.
  void add(const std::string &path, llvm::StringRef contents);
  void recordIn(Inputs &inputs);

private:
  AdaptingFileSystem *real;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> embedded;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> all;
};

} // namespace warplint
