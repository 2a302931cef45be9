// Which of a project's files may call which, and which of them reach CUDA, going by a scan of their
// tokens. It is the same whichever files are named, so every kind of run links alike.
#pragma once

#include "project/Files.h"
#include "project/ScanCache.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <filesystem>
#include <map>

namespace warplint {

struct ScannedFile {
  std::filesystem::path path;
  FileScan scan;
  /// It is compiled by itself.
  bool isSource = false;
  /// For a source: it has CUDA in it, or calls something that has.
  bool reachesCuda = false;
  /// Each with whether a header that both include declares what is called.
  llvm::MapVector<const ScannedFile *, bool> callees;
  std::vector<const ScannedFile *> callers;
  /// For each include, the nearest file that it can mean; and all that may include this one.
  std::vector<ScannedFile *> includes;
  std::vector<const ScannedFile *> includers;
  /// Itself and what it includes, directly or not. Empty until it is needed.
  llvm::DenseSet<const ScannedFile *> visible;
};

class CallGraph {
public:
  using Files = llvm::SmallSetVector<const ScannedFile *, 8>;

  /// All are real paths. `others` are read only where something includes them.
  CallGraph(llvm::ArrayRef<std::filesystem::path> sources,
            llvm::ArrayRef<std::filesystem::path> others, ScanCache &scans);

  const auto &all() const { return files; }
  /// Null unless it is a source, or included by one.
  const ScannedFile *find(const std::filesystem::path &real) const;
  /// The sources that may include a file, directly or not.
  static Files sourcesIncluding(const ScannedFile &file);
  static bool includesKernel(const ScannedFile &source);

private:
  struct Located {
    ScannedFile *file = nullptr;
    const Definition *definition = nullptr;
  };
  /// A source's definition of one name.
  struct Export : Located {
    /// Those that the source includes and that declare the name.
    llvm::SmallVector<const ScannedFile *, 1> headers;
  };
  enum class Relation : uint8_t { None, Nearby, SharesHeader };

  /// A new file is left in `pending`, to be scanned.
  ScannedFile &add(const std::filesystem::path &real, std::vector<ScannedFile *> &pending);
  void followIncludes(ScannedFile &file, const FilesByName &listed,
                      std::vector<ScannedFile *> &pending);
  void index();
  void addExports(ScannedFile &source);
  bool mayBeOneProgram(const ScannedFile &caller, const ScannedFile &callee) const;
  Relation relationOf(ScannedFile &caller, Name name, const Export &callee) const;
  bool canPassArguments(ScannedFile &caller, Name name, const Definition &callee) const;
  void dropUndefinedMentions();
  void findCudaUsers();
  void findClosers();
  void addCallees(ScannedFile &caller, llvm::function_ref<bool(const Export &)> isWanted);

  std::map<std::filesystem::path, ScannedFile, PathOrder> files;
  /// How many sources with a `main` each folder has: directly, and anywhere below it.
  llvm::StringMap<std::pair<unsigned, unsigned>> mains;
  llvm::DenseMap<Name, llvm::SmallVector<const ScannedFile *, 1>> declarers;
  /// Those outside sources.
  llvm::DenseMap<Name, llvm::SmallVector<Located, 1>> includedDefinitions;
  llvm::DenseMap<Name, llvm::SmallVector<Export, 1>> exports;
  /// By a structure's name, those of the functions that take it alone, and free memory.
  llvm::DenseMap<Name, llvm::SmallVector<Name, 1>> closers;
  llvm::DenseSet<const Definition *> cudaUsers;
};

} // namespace warplint
