// Which files become units: those that were named, those that include them, and those that calls
// connect them with.
#include "project/Files.h"
#include "project/Project.h"
#include "project/Source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;

/// Around a file that is in no repository, or that Git ignores, there may be a whole home folder.
constexpr size_t mostNeighbours = 5'000;

/// Nothing if the file cannot be read, which its worker will report.
std::optional<CudaUse> cudaUseOf(const fs::path &file, const ScannedFile *scanned) {
  if (kindOf(file) == FileKind::Cuda)
    return CudaUse::DeviceCode;
  if (scanned != nullptr && scanned->scan.use)
    return scanned->scan.use;
  const std::optional<std::string> text = llvm::expectedToOptional(readSource(file));
  return text ? std::optional(cudaUseIn(*text)) : std::nullopt;
}

bool hasOwnCommand(const Database *database, const fs::path &real) {
  const CompileCommand *command = database != nullptr ? database->commandFor(real) : nullptr;
  return command != nullptr && command->file == real;
}

bool isSource(const fs::path &file) {
  return kindOf(file) == FileKind::Cuda || kindOf(file) == FileKind::Cxx;
}

bool isVendoredIn(const fs::path &real, const fs::path &folder) {
  return isInside(real, folder) && isThirdParty(real, folder);
}

void addOwnFiles(std::set<fs::path, PathOrder> &scope, const Listing &listing,
                 const fs::path &root) {
  // Each question about a folder asks the file system about all that lie above it.
  llvm::StringMap<bool> isOwnFolder;
  for (const fs::path &file : listing.files) {
    if (!isSource(file)) {
      scope.insert(scope.end(), file);
      continue;
    }
    const auto [folder, isNew] =
        isOwnFolder.try_emplace(llvm::sys::path::parent_path(file.native()));
    if (isNew)
      folder->second = !isThirdParty(file, root);
    if (folder->second)
      scope.insert(scope.end(), listing.hasLinks ? realPath(file) : file);
  }
}

/// The same target counts most, then a header that both include, then the nearer folder.
uint64_t rankOf(const Unit &caller, const Unit &callee, bool sharesHeader) {
  const bool isOneTarget = !caller.target.empty() && caller.target == callee.target;
  return (uint64_t{isOneTarget} << 33) | (uint64_t{sharesHeader} << 32) |
         sharedDepth(caller.realPath, callee.realPath);
}

} // namespace

llvm::Error Project::addPath(const fs::path &path, std::vector<Request> &requests) {
  std::error_code status;
  if (!fs::exists(path, status) && unsavedBytes(path) == nullptr)
    return llvm::createStringError(
        "'" + path.string() + "' " +
        (status ? "cannot be read: " + status.message() : "does not exist"));
  const fs::path real = realPath(path);
  const fs::path top = projectRootOf(real);
  const bool isFolder = fs::is_directory(path, status);
  const fs::path folder = isFolder ? real : real.parent_path();
  const Listing listing = isFolder ? listSources(path) : Listing{{path}, {}};
  if (!listing.unreadableFolders.empty())
    return llvm::createStringError("the folder '" + listing.unreadableFolders.front().string() +
                                   "' cannot be read");
  const Database *database = nullptr;
  if (llvm::Error error = databaseFor(folder, top).moveInto(database))
    return error;
  Root &root = roots.try_emplace(top, top, options.scans).first->second;
  root.database = root.database != nullptr ? root.database : database;
  const bool isRepository = fs::exists(top / ".git", status);
  if (isFolder)
    root.headers.build();
  if (isRepository && root.headers.filesUnder(folder).empty())
    addOwnFiles(root.scope, listSources(folder, mostNeighbours), folder);
  else if (!std::exchange(root.hasWholeScope, true))
    addOwnFiles(root.scope,
                isRepository ? root.headers.listing() : listSources(top, mostNeighbours), top);
  for (const fs::path &file : listing.files) {
    Request &request =
        requests.emplace_back(Request{file, realPath(file), &root, database, isFolder});
    request.isThirdParty = (isFolder && isVendoredIn(request.real, real)) ||
                           (options.skipsThirdParty && isVendoredIn(request.real, top));
    if (!request.isThirdParty)
      root.scope.insert(request.real);
  }
  return llvm::Error::success();
}

Unit *Project::addUnit(const Request &request) {
  const auto [entry, isNew] = unitAt.try_emplace(request.real);
  if (!isNew)
    return entry->second;
  const ScannedFile *scanned = request.root->graph->find(request.real);
  const FileKind kind = kindOf(request.path);
  const std::optional<CudaUse> use = cudaUseOf(request.path, scanned);
  const bool isIncluded = scanned != nullptr && !scanned->includers.empty();
  Unit unit;
  unit.path = llvm::sys::path::remove_leading_dotslash(request.path.native());
  unit.realPath = request.real;
  unit.headers = &request.root->headers;
  unit.hasNoCuda = use == CudaUse::None && (scanned == nullptr || !scanned->reachesCuda);
  const bool needsCudaCompiler = scanned != nullptr && CallGraph::includesKernel(*scanned) &&
                                 request.path.extension() != ".c" &&
                                 !hasOwnCommand(request.database, request.real);
  unit.isPlainCxx =
      kind == FileKind::Cxx && use && use != CudaUse::DeviceCode && !needsCudaCompiler;
  // Older projects include .cu files that do not compile alone.
  unit.isFoundHeader = (request.isFromFolder && kind == FileKind::Header) ||
                       (isIncluded && kind != FileKind::Cxx &&
                        (kind != FileKind::Cuda || !hasOwnCommand(request.database, request.real)));
  if (unit.isFoundHeader && request.isFromFolder)
    foundHeaders.insert(unit.realPath);
  if (request.isFromFolder && unit.hasNoCuda && (scanned == nullptr || scanned->callers.empty())) {
    unitAt.erase(entry);
    return nullptr;
  }
  const unsigned count = unit.isFoundHeader || unit.hasNoCuda ? 0 : 1;
  if (request.isThirdParty) {
    thirdPartyFiles += count;
    unitAt.erase(entry);
    return nullptr;
  }
  const Settings settings = settingsFor(unit.realPath);
  if (settings.isExcluded) {
    excludedFiles += namedFiles.contains(request.real) || request.isFromFolder ? count : 0;
    return nullptr;
  }
  configure(unit, settings, request);
  unit.isHostOnly = unit.isPlainCxx || (unit.isFoundHeader && use == CudaUse::HostApi);
  return entry->second = &units.emplace_back(std::move(unit));
}

Unit *Project::unitFor(const ScannedFile &file, Root &root) {
  return addUnit({spellPath(file.path), file.path, &root, root.database});
}

void Project::askIncluders(const Request &header) {
  const ScannedFile *scanned = header.root->graph->find(header.real);
  if (scanned == nullptr)
    return;
  std::vector<const ScannedFile *> includers;
  for (const ScannedFile *source : CallGraph::sourcesIncluding(*scanned))
    if (source->reachesCuda || !source->callers.empty())
      includers.push_back(source);
  std::ranges::stable_sort(includers, std::greater(), [&](const ScannedFile *source) {
    return std::tuple(source->reachesCuda, source->path.stem() == header.real.stem(),
                      sharedDepth(source->path, header.real));
  });
  for (const ScannedFile *source : llvm::ArrayRef(includers).take_front(options.mostIncluders))
    if (Unit *unit = unitFor(*source, *header.root); unit != nullptr && !unit->isAsked)
      unit->isAsked = unit->isAskedAsIncluder = true;
}

void Project::link(Root &root) {
  CallGraph::Files files;
  for (const Unit &unit : units)
    if (const ScannedFile *file = root.graph->find(unit.realPath);
        file != nullptr && unit.headers == &root.headers)
      files.insert(file);
  if (!options.followsCalls) {
    hasUnfollowedCalls |= llvm::any_of(files, [](const ScannedFile *file) {
      return !file->callers.empty() || !file->callees.empty();
    });
    return;
  }
  // A callee's other callers are parsed only if it turns out to hold a finding.
  for (size_t next = 0; next < files.size(); ++next) {
    files.insert_range(files[next]->callers);
    files.insert_range(files[next]->callees.keys());
  }
  for (const ScannedFile *file : files) {
    Unit *caller = unitFor(*file, root);
    for (const auto &[other, sharesHeader] : file->callees) {
      if (Unit *callee = caller != nullptr ? unitFor(*other, root) : nullptr) {
        caller->callees.emplace_back(callee, rankOf(*caller, *callee, sharesHeader));
        callee->callers.push_back(caller);
      }
    }
  }
}

llvm::Error Project::load() {
  if (llvm::Error error = readOptions())
    return error;
  std::vector<Request> requests;
  for (const std::string &path :
       options.paths.empty() ? std::vector<std::string>{"."} : options.paths)
    if (llvm::Error error = addPath(path, requests))
      return error;
  for (Root &root : llvm::make_second_range(roots)) {
    std::array<std::vector<fs::path>, 2> bySort;
    for (const fs::path &file : root.scope)
      bySort[isSource(file) ? 0 : 1].push_back(file);
    root.graph.emplace(bySort[0], bySort[1], root.scans);
  }
  // A file that is named counts as such, even if a named folder holds it too.
  std::ranges::stable_sort(requests, {}, &Request::isFromFolder);
  for (const Request &request : requests) {
    if (!request.isFromFolder)
      namedFiles.insert(request.real);
    if (Unit *unit = addUnit(request))
      unit->isAsked = true;
  }
  for (const Request &request : requests)
    if (!request.isFromFolder)
      askIncluders(request);
  for (Root &root : llvm::make_second_range(roots)) {
    link(root);
    root.scans.save();
  }
  return llvm::Error::success();
}

std::set<fs::path> Project::includedFiles() const {
  std::set<fs::path> included;
  for (const Root &root : llvm::make_second_range(roots))
    for (const auto &[path, file] : root.graph->all())
      if (!file.includers.empty())
        included.insert(path);
  return included;
}

std::set<fs::path> Project::sourcesIncluding(const fs::path &real) const {
  std::set<fs::path> sources;
  for (const Root &root : llvm::make_second_range(roots))
    if (const ScannedFile *file = root.graph->find(real))
      for (const ScannedFile *source : CallGraph::sourcesIncluding(*file))
        sources.insert(source->path);
  return sources;
}

} // namespace warplint
