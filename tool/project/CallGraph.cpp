#include "project/CallGraph.h"

#include "project/Source.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using llvm::sys::path::parent_path;

/// A file with no CUDA in it is parsed only for a definition that is at most this long: a size, a
/// setting or a check.
constexpr size_t mostHelperTokens = 300;

template <typename Map> auto listed(const Map &lists, Name name) {
  const auto found = lists.find(name);
  using Items = llvm::ArrayRef<typename Map::mapped_type::value_type>;
  return found != lists.end() ? Items(found->second) : Items();
}

std::string normalised(const llvm::Twine &absolute) {
  llvm::SmallString<256> path;
  absolute.toVector(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

const llvm::DenseSet<const ScannedFile *> &visibleFrom(ScannedFile &file) {
  if (!file.visible.empty())
    return file.visible;
  for (std::vector<const ScannedFile *> pending{&file}; !pending.empty();) {
    const ScannedFile *next = pending.back();
    pending.pop_back();
    if (file.visible.insert(next).second)
      llvm::append_range(pending, next->includes);
  }
  return file.visible;
}

bool seesDeclared(ScannedFile &file, Name name) {
  return llvm::any_of(visibleFrom(file), [&](const ScannedFile *one) {
    return llvm::binary_search(one->scan.declared, name);
  });
}

/// Its own, and those of the sources that it includes.
std::vector<const Definition *> definitionsOf(ScannedFile &source) {
  std::vector<const Definition *> all;
  for (const ScannedFile *part : visibleFrom(source))
    if (kindOf(part->path) != FileKind::Header)
      llvm::append_range(all, llvm::make_pointer_range(part->scan.definitions));
  return all;
}

} // namespace

ScannedFile &CallGraph::add(const fs::path &real, std::vector<ScannedFile *> &pending) {
  const auto [entry, isNew] = files.try_emplace(real);
  if (isNew) {
    entry->second.path = real;
    pending.push_back(&entry->second);
  }
  return entry->second;
}

void CallGraph::followIncludes(ScannedFile &file, const FilesByName &listed,
                               std::vector<ScannedFile *> &pending) {
  const StringRef folder = parent_path(file.path.native());
  for (const std::string &name : file.scan.includes) {
    const std::string tail = normalised("/" + name);
    const std::string beside = name.starts_with('/') ? tail : normalised(folder + "/" + name);
    std::vector<fs::path> found;
    if (llvm::sys::fs::is_regular_file(beside) || unsavedBytes(beside) != nullptr)
      found.push_back(files.contains(beside) ? fs::path(beside) : realPath(beside));
    else
      for (const fs::path *path : listed.like(tail))
        if (path->native().ends_with(tail))
          found.push_back(*path);
    const auto nearest = std::ranges::max_element(
        found, {}, [&](const fs::path &path) { return sharedDepth(path, file.path); });
    if (nearest != found.end())
      file.includes.push_back(&add(*nearest, pending));
    for (const fs::path &path : found)
      add(path, pending).includers.push_back(&file);
  }
}

CallGraph::CallGraph(llvm::ArrayRef<fs::path> sources, llvm::ArrayRef<fs::path> others,
                     ScanCache &scans) {
  FilesByName listed;
  listed.add(sources);
  listed.add(others);
  std::vector<ScannedFile *> pending;
  for (const fs::path &source : sources)
    add(source, pending).isSource = true;
  for (size_t next = 0; next < pending.size(); ++next) {
    pending[next]->scan = scans.scanOf(pending[next]->path);
    followIncludes(*pending[next], listed, pending);
  }
  index();
  dropUndefinedMentions();
  findCudaUsers();
  findClosers();
  llvm::SetVector<ScannedFile *> helpers;
  for (ScannedFile &file : llvm::make_second_range(files)) {
    if (!file.reachesCuda)
      continue;
    addCallees(file, [&](const Export &callee) {
      if (!callee.file->reachesCuda && callee.definition->tokens <= mostHelperTokens)
        helpers.insert(callee.file);
      return callee.file->reachesCuda || callee.definition->tokens <= mostHelperTokens;
    });
  }
  for (ScannedFile *helper : helpers)
    addCallees(*helper, [&](const Export &callee) { return helpers.contains(callee.file); });
}

void CallGraph::index() {
  for (ScannedFile &file : llvm::make_second_range(files)) {
    file.isSource = file.isSource && file.includers.empty();
    for (const Name name : file.scan.declared)
      declarers[name].push_back(&file);
    if (!file.isSource)
      for (const Definition &definition : file.scan.definitions)
        for (const Name name : definition.names)
          includedDefinitions[name].push_back({&file, &definition});
    if (!file.isSource || !file.scan.definesMain)
      continue;
    ++mains[parent_path(file.path.native())].first;
    for (StringRef folder = file.path.native(); !(folder = parent_path(folder)).empty();)
      ++mains[folder].second;
  }
  for (ScannedFile &file : llvm::make_second_range(files))
    if (file.isSource)
      addExports(file);
}

void CallGraph::addExports(ScannedFile &source) {
  const auto isVisible = [&](const ScannedFile *file) { return source.visible.contains(file); };
  for (const Definition *definition : definitionsOf(source)) {
    if (!definition->isShared)
      continue;
    // A macro at its head may define functions.
    llvm::SmallSetVector<Name, 4> names(llvm::from_range, definition->names);
    llvm::DenseSet<Name> macros;
    for (size_t next = 0; next < names.size(); ++next) {
      for (const auto &[file, macro] : listed(includedDefinitions, names[next])) {
        if (!isVisible(file) || macro->spelled.empty())
          continue;
        macros.insert(names[next]);
        names.insert_range(macro->spelled);
      }
    }
    names.remove_if([&](Name name) { return macros.contains(name); });
    for (const Name name : names) {
      Export &added = exports[name].emplace_back(Export{{&source, definition}});
      for (const ScannedFile *header : listed(declarers, name))
        if (header != &source && isVisible(header) &&
            (definition->scope == 0 ||
             llvm::binary_search(header->scan.declared, definition->scope)))
          added.headers.push_back(header);
    }
  }
}

/// A repository holds many programs, each in the folder of its `main`.
bool CallGraph::mayBeOneProgram(const ScannedFile &caller, const ScannedFile &callee) const {
  const StringRef own = parent_path(callee.path.native());
  for (StringRef folder = own;; folder = parent_path(folder)) {
    const auto [here, below] = mains.lookup(folder);
    if (StringRef rest = caller.path.native();
        rest.consume_front(folder.rtrim('/')) && rest.starts_with("/"))
      return below <= 1 || here > 0 || folder == own;
    if (here > 0 && mains.lookup("/").second > 1)
      return false;
  }
}

CallGraph::Relation CallGraph::relationOf(ScannedFile &caller, Name name,
                                          const Export &callee) const {
  if (callee.file == &caller || (caller.scan.definesMain && callee.file->scan.definesMain))
    return Relation::None;
  const auto isVisible = [&](const ScannedFile *file) {
    return visibleFrom(caller).contains(file);
  };
  if (llvm::any_of(callee.headers, isVisible))
    return Relation::SharesHeader;
  return callee.definition->scope == 0 && seesDeclared(caller, name) &&
                 mayBeOneProgram(caller, *callee.file)
             ? Relation::Nearby
             : Relation::None;
}

/// Of several overloads, a file does not mean one that takes a class which it has not seen defined.
bool CallGraph::canPassArguments(ScannedFile &caller, Name name, const Definition &callee) const {
  if (listed(exports, name).size() + listed(includedDefinitions, name).size() < 2)
    return true;
  return llvm::all_of(callee.signature, [&](Name word) {
    auto classes = llvm::make_filter_range(listed(includedDefinitions, word),
                                           [](Located one) { return one.definition->isClass; });
    return classes.empty() || llvm::any_of(classes, [&](Located one) {
             return visibleFrom(caller).contains(one.file);
           });
  });
}

/// Most are of locals and of libraries, and every later step would look each of them up.
void CallGraph::dropUndefinedMentions() {
  llvm::DenseSet<Name> defined(llvm::from_range, exports.keys());
  for (const ScannedFile &file : llvm::make_second_range(files))
    for (const Definition &definition : file.scan.definitions)
      defined.insert_range(definition.names);
  for (ScannedFile &file : llvm::make_second_range(files))
    for (Definition &definition : file.scan.definitions)
      std::erase_if(definition.mentions, [&](Name name) { return !defined.contains(name); });
}

void CallGraph::findCudaUsers() {
  llvm::DenseMap<Name, llvm::SmallVector<Located, 1>> users;
  llvm::DenseMap<const Definition *, llvm::SmallVector<std::pair<Name, const Export *>, 1>>
      exported;
  std::vector<Located> pending;
  for (ScannedFile &file : llvm::make_second_range(files)) {
    for (const Definition &definition : file.scan.definitions) {
      if (definition.usesCuda) {
        cudaUsers.insert(&definition);
        pending.push_back({&file, &definition});
        continue;
      }
      for (const Name name : definition.mentions)
        users[name].push_back({&file, &definition});
    }
  }
  for (const auto &[name, all] : exports)
    for (const Export &one : all)
      exported[one.definition].emplace_back(name, &one);
  while (!pending.empty()) {
    const Located used = pending.back();
    pending.pop_back();
    const auto spread = [&](Name name, llvm::function_ref<bool(ScannedFile &)> isInSight) {
      if (used.definition->isScope(name))
        return;
      llvm::erase_if(users[name],
                     [&](Located user) { return cudaUsers.contains(user.definition); });
      for (const Located &user : listed(users, name))
        if (!cudaUsers.contains(user.definition) && !user.definition->isScope(name) &&
            isInSight(*user.file) && canPassArguments(*user.file, name, *used.definition) &&
            cudaUsers.insert(user.definition).second)
          pending.push_back(user);
    };
    for (const Name name : used.definition->names)
      spread(name, [&](ScannedFile &user) { return visibleFrom(user).contains(used.file); });
    for (const auto &[name, one] : exported.lookup(used.definition))
      spread(name,
             [&](ScannedFile &user) { return relationOf(user, name, *one) != Relation::None; });
  }
  for (ScannedFile &file : llvm::make_second_range(files))
    file.reachesCuda =
        file.isSource && (kindOf(file.path) == FileKind::Cuda ||
                          llvm::any_of(definitionsOf(file), [&](const Definition *one) {
                            return cudaUsers.contains(one);
                          }));
}

void CallGraph::findClosers() {
  constexpr int deepestRelease = 4;
  llvm::DenseSet<Name> releasers;
  const auto releases = [&](const Definition *one) {
    return one->frees ||
           llvm::any_of(one->mentions, [&](Name name) { return releasers.contains(name); });
  };
  for (int depth = 1; depth < deepestRelease; ++depth) {
    std::vector<Name> found;
    for (const ScannedFile &file : llvm::make_second_range(files))
      for (const Definition &one : file.scan.definitions)
        if (!one.isClass && one.scope == 0 && releases(&one))
          llvm::append_range(found, one.names);
    releasers.insert_range(found);
  }
  for (const ScannedFile &file : llvm::make_second_range(files))
    for (const Definition &one : file.scan.definitions)
      if (one.hasOneParameter && one.scope == 0 && cudaUsers.contains(&one) && releases(&one))
        for (const Name word : one.signature)
          if (includedDefinitions.contains(word))
            llvm::append_range(closers[word], one.names);
}

void CallGraph::addCallees(ScannedFile &caller, llvm::function_ref<bool(const Export &)> isWanted) {
  llvm::SetVector<Name> names;
  llvm::DenseSet<const Definition *> followed;
  for (const Definition *definition : definitionsOf(caller))
    names.insert_range(definition->mentions);
  for (size_t next = 0; next < names.size(); ++next)
    for (const auto &[file, definition] : listed(includedDefinitions, names[next]))
      if (caller.visible.contains(file) && followed.insert(definition).second)
        names.insert_range(definition->mentions);
  // A file that fills a structure is judged by what its clean-up frees, called or not.
  for (const Name name : llvm::to_vector(names))
    names.insert_range(listed(closers, name));
  for (const Name name : names) {
    // Every program of a repository may define the name.
    if (!exports.contains(name) || !seesDeclared(caller, name))
      continue;
    for (const Export &callee : listed(exports, name)) {
      const Relation relation = relationOf(caller, name, callee);
      if (relation == Relation::None || !isWanted(callee))
        continue;
      const auto [entry, isNew] = caller.callees.try_emplace(callee.file, false);
      entry->second |= relation == Relation::SharesHeader;
      if (isNew)
        callee.file->callers.push_back(&caller);
    }
  }
}

const ScannedFile *CallGraph::find(const fs::path &real) const {
  const auto found = files.find(real);
  return found != files.end() ? &found->second : nullptr;
}

CallGraph::Files CallGraph::sourcesIncluding(const ScannedFile &file) {
  Files all(llvm::from_range, file.includers);
  for (size_t next = 0; next < all.size(); ++next)
    all.insert_range(all[next]->includers);
  all.remove_if([](const ScannedFile *one) { return !one->isSource; });
  return all;
}

bool CallGraph::includesKernel(const ScannedFile &source) {
  return llvm::any_of(source.visible,
                      [](const ScannedFile *file) { return file->scan.needsCudaCompiler; });
}

} // namespace warplint
