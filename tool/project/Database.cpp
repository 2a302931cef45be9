#include "project/Database.h"

#include "project/Files.h"
#include "project/Flags.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace warplint {
namespace {

namespace fs = std::filesystem;

constexpr const char *fileName = "compile_commands.json";

std::vector<fs::path> foldersIn(const fs::path &folder) {
  std::error_code error;
  std::vector<fs::path> folders;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (std::error_code ignored; entry->is_directory(ignored))
      folders.push_back(entry->path());
  std::ranges::sort(folders);
  return folders;
}

std::vector<fs::path> placesToLook(const fs::path &folder) {
  std::vector<fs::path> places{folder};
  for (const fs::path &child : foldersIn(folder)) {
    const std::string name = child.filename();
    if (name.starts_with("build") || name.starts_with("_build") ||
        name.starts_with("cmake-build") || name == "out") {
      places.push_back(child);
      for (const fs::path &configuration : foldersIn(name == "out" ? child / "build" : child))
        places.push_back(configuration);
    }
  }
  return places;
}

/// Says what is wrong with an entry, or nothing.
const char *faultOf(const nlohmann::json &entry) {
  if (!entry.is_object())
    return "is not an object";
  const auto hasText = [&](const char *key) {
    return entry.contains(key) && entry[key].is_string();
  };
  if (!hasText("file"))
    return "has no \"file\"";
  if (!hasText("directory"))
    return "has no \"directory\"";
  if (!entry.contains("arguments"))
    return hasText("command") ? nullptr : "has neither \"command\" nor \"arguments\"";
  const nlohmann::json &words = entry["arguments"];
  return words.is_array() && std::ranges::all_of(words, &nlohmann::json::is_string)
             ? nullptr
             : "has \"arguments\" that are not a list of strings";
}

} // namespace

llvm::Expected<Database> Database::load(fs::path path) {
  std::error_code error;
  if (fs::is_directory(path, error))
    path /= fileName;
  const auto broken = [&](const llvm::Twine &fault) {
    return llvm::createStringError("the compilation database '" + path.string() + "' " + fault);
  };
  if (!fs::is_regular_file(path, error))
    return broken("does not exist");
  std::ifstream stream(path);
  if (!stream)
    return broken("cannot be read");
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(stream);
  } catch (const nlohmann::json::exception &failure) {
    return broken("is not JSON: " + llvm::StringRef(failure.what()).split("] ").second);
  }
  if (!json.is_array())
    return broken("is not a list of commands");
  Database database;
  database.path = path;
  for (const nlohmann::json &entry : json) {
    if (const char *fault = faultOf(entry))
      return broken("is broken: entry " + llvm::Twine(database.commands.size() + 1) + " " + fault);
    CompileCommand &command = database.commands.emplace_back();
    command.folder =
        fs::absolute(path, error).parent_path() / entry["directory"].get<std::string>();
    command.file = realPath(command.folder / entry["file"].get<std::string>());
    command.words = entry.contains("arguments") ? entry["arguments"].get<std::vector<std::string>>()
                                                : splitCommand(entry["command"].get<std::string>());
  }
  return database;
}

std::optional<fs::path> Database::find(const fs::path &start, const fs::path &root) {
  for (fs::path folder = start; isInside(folder, root); folder = folder.parent_path()) {
    for (const fs::path &place : placesToLook(folder))
      if (std::error_code error; fs::is_regular_file(place / fileName, error))
        return place / fileName;
    if (folder == root)
      break;
  }
  return std::nullopt;
}

const CompileCommand *Database::commandFor(const fs::path &file) const {
  const bool wantsCuda = kindOf(file) != FileKind::Cxx;
  const auto closeness = [&](const CompileCommand &command) {
    return std::tuple((kindOf(command.file) == FileKind::Cuda) == wantsCuda,
                      sharedDepth(command.file, file), command.file.stem() == file.stem());
  };
  const auto own = std::ranges::find_if(commands, [&](const CompileCommand &command) {
    return command.file.native() == file.native();
  });
  const auto best = own != commands.end() ? own : std::ranges::max_element(commands, {}, closeness);
  return best == commands.end() ? nullptr : &*best;
}

} // namespace warplint
