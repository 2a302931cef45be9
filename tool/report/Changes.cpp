#include "report/Changes.h"

#include "project/Files.h"
#include "project/Source.h"
#include "report/Diff.h"
#include "report/SourceLines.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SHA1.h>

#include <unistd.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

class Git {
public:
  explicit Git(const fs::path &root) : root(root) {
    const auto found = llvm::sys::findProgramByName("git");
    if (!found)
      throw std::runtime_error("--since needs Git, which is not on PATH");
    program = *found;
    // A partial clone would fetch what it lacks, through a program of its own choice.
    environment = {"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"};
    for (char **variable = environ; *variable != nullptr; ++variable)
      if (!StringRef(*variable).starts_with("GIT_ALLOW_PROTOCOL=") &&
          !StringRef(*variable).starts_with("GIT_NO_LAZY_FETCH="))
        environment.emplace_back(*variable);
  }

  /// What the last command said of its failure.
  std::string complaint;

  /// Its output, or nothing if it fails.
  std::optional<std::string> run(llvm::ArrayRef<StringRef> words) {
    std::vector<StringRef> command{program, "--no-pager", "-c", "core.fsmonitor=false",
                                   "-C",    root.native()};
    llvm::append_range(command, words);
    std::array<llvm::SmallString<128>, 2> outputs;
    std::array<llvm::FileRemover, 2> removers;
    for (const auto &[path, remover] : llvm::zip(outputs, removers)) {
      if (const std::error_code error = llvm::sys::fs::createTemporaryFile("warplint", "git", path))
        throw std::runtime_error("no temporary file could be made for Git: " + error.message());
      remover.setFile(path);
    }
    const int status = llvm::sys::ExecuteAndWait(program, command, environment,
                                                 {StringRef(), outputs[0].str(), outputs[1].str()});
    const auto read = [](StringRef path) {
      const auto file = llvm::MemoryBuffer::getFile(path);
      return file ? (*file)->getBuffer().str() : std::string();
    };
    complaint = StringRef(read(outputs[1])).split('\n').first;
    return status == 0 ? std::optional(read(outputs[0])) : std::nullopt;
  }

  std::string require(llvm::ArrayRef<StringRef> words) {
    std::optional<std::string> output = run(words);
    if (!output)
      throw std::runtime_error("--since: 'git " + words.front().str() + "' failed: " + complaint);
    return *output;
  }

private:
  fs::path root;
  std::string program;
  std::vector<StringRef> environment;
};

std::string findBase(Git &git, const std::string &revision) {
  const std::optional<std::string> named =
      git.run({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!named)
    throw std::runtime_error("--since: " + (git.complaint.empty()
                                                ? "Git does not know the revision '" + revision +
                                                      "'; a shallow clone may have to fetch it"
                                                : git.complaint));
  const StringRef commit = StringRef(*named).trim();
  // A shallow clone may lack the common ancestor.
  return StringRef(git.run({"merge-base", commit, "HEAD"}).value_or(*named)).trim().str();
}

std::string objectNameOf(const std::string &bytes) {
  const std::string blob = "blob " + std::to_string(bytes.size()) + '\0' + bytes;
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(blob)), true);
}

} // namespace

Changes::Changes(const fs::path &root, const std::string &revision) {
  Git git(root);
  const std::string tree = git.require({"ls-tree", "-r", "-z", findBase(git, revision)});
  std::map<fs::path, std::string> stored;
  for (const StringRef entry : llvm::split(tree, '\0'))
    if (const auto [head, path] = entry.split('\t'); head.starts_with("100"))
      stored[root / path.str()] = head.rsplit(' ').second;
  std::set<fs::path> present;
  for (const fs::path &file : listSources(root).files)
    present.insert(realPath(file));
  std::map<std::string, std::string> movedByNameOrObject;
  for (const auto &[path, object] : stored) {
    std::error_code error;
    if (kindOf(path) == FileKind::Other)
      continue;
    if (fs::exists(path, error)) {
      present.insert(path);
    } else {
      lines[path];
      movedByNameOrObject[path.filename()] = movedByNameOrObject[object] = object;
    }
  }
  for (const fs::path &file : present) {
    const std::string object = objectNameOf(llvm::expectedToOptional(readBytes(file)).value_or(""));
    std::string old = stored.contains(file) ? stored[file] : movedByNameOrObject[object];
    if (old.empty())
      old = movedByNameOrObject[file.filename()];
    if (old == object)
      continue;
    oldTexts[file] = llvm::expectedToOptional(
                         decodeSource(old.empty() ? "" : git.require({"cat-file", "blob", old})))
                         .value_or("");
    refresh(file);
  }
}

void Changes::refresh(const fs::path &file) {
  if (!oldTexts.contains(file))
    return;
  lines.erase(file);
  const std::optional<std::string> after = llvm::expectedToOptional(readSource(file));
  if (!after) {
    lines[file];
    return;
  }
  const std::vector<StringRef> now = splitLines(*after);
  for (Hunk hunk : diffLines(splitLines(oldTexts[file]), now)) {
    // Where lines are only gone, the code on both sides stands for them.
    if (hunk.newBegin == hunk.newEnd) {
      const auto hasCode = [](StringRef line) { return !line.trim().empty(); };
      const auto before = std::find_if(
          std::make_reverse_iterator(now.begin() + static_cast<ptrdiff_t>(hunk.newBegin)),
          now.rend(), hasCode);
      const auto behind =
          std::find_if(now.begin() + static_cast<ptrdiff_t>(hunk.newEnd), now.end(), hasCode);
      hunk.newBegin = std::max<ptrdiff_t>(now.rend() - before, 1) - 1;
      hunk.newEnd = std::min<size_t>(behind - now.begin() + 1, now.size());
    }
    for (size_t line = hunk.newBegin; line < hunk.newEnd; ++line)
      lines[file].insert(line + 1);
  }
}

std::set<fs::path> Changes::files() const {
  const auto paths = llvm::make_first_range(lines);
  return {paths.begin(), paths.end()};
}

bool Changes::touch(const Finding &finding) const {
  const auto isChanged = [&](const Location &at) {
    const auto file = lines.find(realPath(at.file));
    if (file == lines.end())
      return false;
    const auto line = file->second.lower_bound(at.line);
    return line != file->second.end() && *line <= std::max(at.line, at.endLine);
  };
  return isChanged(finding.location) ||
         llvm::any_of(finding.notes, [&](const Note &note) { return isChanged(note.location); });
}

} // namespace warplint
