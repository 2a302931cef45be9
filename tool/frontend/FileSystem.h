// The files as Clang sees them: the embedded headers, over the real files decoded and adapted.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace warplint {

/// Where the embedded headers appear.
inline constexpr std::string_view embeddedRoot = "/<warplint>/headers";

/// Every header of PyTorch appears here, and includes our stand-in for them all.
inline constexpr std::string_view standInRoot = "/<warplint>/stand-ins";

/// Files under `untouchedFolders` are passed through as they are, which is faster.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeFileSystem(std::vector<std::string> untouchedFolders);

} // namespace warplint
