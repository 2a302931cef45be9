#include "project/Flags.h"

#include "project/CodeRequests.h"
#include "project/KnownFlags.h"
#include "project/MicrosoftFlags.h"
#include "project/Source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using namespace known_flags;

constexpr unsigned deepestOptionsFile = 8;
constexpr unsigned mostOptionsFiles = 64;
constexpr std::string_view perThreadMacro = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";

/// nvcc separates a list by commas, except inside quotes or after a backslash.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  bool isQuoted = false;
  for (size_t index = 0; index < list.size(); ++index) {
    if (list.substr(index).starts_with("\\,"))
      items.back() += list[++index];
    else if (list[index] == ',' && !isQuoted)
      items.emplace_back();
    else
      items.back() += list[index];
    isQuoted = isQuoted != (list[index] == '"');
  }
  std::erase(items, "");
  return items;
}

enum class Compiler : uint8_t { Unnamed, Nvcc, Microsoft, Other };

/// Whose flags some words are.
struct Syntax {
  Compiler compiler;
  /// They were handed on by nvcc.
  bool isForHost = false;

  /// Only nvcc reads `-Ia,b` as two folders.
  bool usesLists() const { return compiler == Compiler::Nvcc || compiler == Compiler::Unnamed; }
};

class Translator {
public:
  explicit Translator(CommandOrigin origin = {}) : origin(std::move(origin)) {}

  /// nvcc hands its preprocessor the host compiler's options and then its own, so its own macros
  /// win and its own folders come second. What goes straight to the preprocessor comes last.
  CompileFlags run(std::span<const std::string> words, Compiler compiler) && {
    translate(words, {compiler}, 0);
    std::vector<std::string> own = std::exchange(flags.arguments, {});
    if (isRelocatable && !llvm::is_contained(own, relocatableMacro))
      own.emplace_back(relocatableMacro);
    const bool hasMicrosoftHost = origin.isWindows || runsWindowsProgram(words);
    translate(std::exchange(hostWords, {}),
              {hasMicrosoftHost ? Compiler::Microsoft : Compiler::Other, true}, 0);
    // Only nvcc's `-std` comes before the host compiler's options.
    const auto isStandard = [](StringRef flag) { return flag.starts_with("-std="); };
    if (llvm::any_of(flags.arguments, isStandard))
      std::erase_if(own, isStandard);
    llvm::append_range(flags.arguments, own);
    translate(std::exchange(preprocessorWords, {}), {Compiler::Other}, 0);
    if (hasMicrosoftHost)
      std::erase_if(flags.arguments, selectsWindows);
    requests.addTo(flags);
    return std::move(flags);
  }

private:
  static bool runsWindowsProgram(std::span<const std::string> words) {
    return llvm::any_of(words, [](StringRef word) {
      return word.ends_with_insensitive(".exe") && word.contains_insensitive("nvcc");
    });
  }

  void translate(std::span<const std::string> words, Syntax syntax, unsigned depth) {
    std::vector<std::string> respelled;
    if (const bool isSure = syntax.compiler == Compiler::Microsoft;
        isSure || syntax.isForHost || origin.isWindows)
      words = respelled = respellMicrosoftFlags(words, isSure);
    for (size_t index = 0; index < words.size(); ++index) {
      const StringRef word = words[index];
      StringRef value;
      const Option *option = match(word, value);
      if (option != nullptr && value.data() == nullptr) {
        if (++index == words.size()) {
          flags.problems.push_back(("'" + word + "' has no value").str());
          return;
        }
        value = words[index];
      }
      if (macroFor(word) == debugMacro)
        flags.codeFlags.emplace_back("-G");
      if (option != nullptr && option->meaning == Meaning::CodeSetting)
        flags.codeFlags.push_back((option->names.front() + "=" + value).str());
      else if (changesOnlyTheCode(word))
        flags.codeFlags.push_back(("-" + word.ltrim('-')).str());
      else if (option != nullptr)
        apply(*option, value, syntax.usesLists(), depth);
      else if (word.starts_with("@"))
        readOptionsFile(word.drop_front(), syntax, depth);
      else if (word.starts_with("-Wp,"))
        llvm::append_range(preprocessorWords, splitList(word.split(',').second));
      else if (changesTheLanguage(word) || !macroFor(word).empty())
        flags.arguments.emplace_back(changesTheLanguage(word) ? word : macroFor(word));
    }
  }

  /// Leaves `value` null if the next word holds it.
  static const Option *match(StringRef word, StringRef &value) {
    const Option *joined = nullptr;
    for (const Option &option : optionsWithValues()) {
      for (const StringRef name : option.names) {
        StringRef rest = word;
        if (!rest.consume_front(name))
          continue;
        if (rest.empty() || rest.consume_front("=")) {
          value = word == name ? StringRef() : rest;
          return &option;
        }
        if (name == option.forClang && joined == nullptr) {
          joined = &option;
          value = rest;
        }
      }
    }
    return joined;
  }

  std::string resolved(StringRef path) const { return origin.pathHere(path.trim('"')); }

  void readOptionsFile(StringRef path, Syntax syntax, unsigned depth) {
    const std::string file = resolved(path);
    std::error_code error;
    if (depth >= deepestOptionsFile || ++optionsFiles > mostOptionsFiles) {
      flags.problems.push_back("the options file '" + file + "' is nested too deeply");
    } else if (!fs::is_regular_file(file, error)) {
      flags.problems.push_back("the options file '" + file + "' does not exist");
    } else if (const auto text = llvm::expectedToOptional(readSource(file))) {
      translate(splitCommand(*text, origin.isWindows), syntax, depth + 1);
    } else {
      flags.problems.push_back("the options file '" + file + "' cannot be read");
    }
  }

  void setStandard(StringRef name) {
    StringRef year = name;
    const bool isCxx = year.consume_front("c++") || year.consume_front("gnu++");
    const bool isC =
        !isCxx && (year.consume_front("c") || year.consume_front("gnu") ||
                   year.consume_front("iso9899:19") || year.consume_front("iso9899:20"));
    if (isCxx && (year == "98" || year == "03" || year == "0x"))
      year = "11";
    if (year == "9409")
      year = "89";
    if (isCxx && llvm::is_contained(
                     {"11", "14", "17", "20", "23", "26", "1y", "1z", "2a", "2b", "2c"}, year))
      flags.arguments.push_back(("-std=gnu++" + year).str());
    else if (isC && llvm::is_contained(
                        {"89", "90", "99", "9x", "11", "1x", "17", "18", "23", "2x", "2y"}, year))
      flags.arguments.push_back(("-std=gnu" + year).str());
    else
      flags.problems.push_back(("unknown C++ standard '" + name + "'").str());
  }

  /// Whether the option is one whose value is no list of items.
  bool applySetting(Meaning meaning, StringRef value) {
    switch (meaning) {
    case Meaning::Standard:
      setStandard(value);
      return true;
    case Meaning::Architecture:
      requests.setArchitecture(value);
      return true;
    case Meaning::Code:
      requests.addCode(value);
      return true;
    case Meaning::GenerateCode:
      requests.addGenerateCode(value);
      return true;
    case Meaning::OffloadArchitectures:
      requests.addOffloadArchitectures(value);
      return true;
    case Meaning::Relocatable:
      isRelocatable = value == "true";
      return true;
    case Meaning::PreprocessorOption:
      preprocessorWords.push_back(value.str());
      return true;
    case Meaning::Language:
      flags.forcesCuda = value == "cu" || value == "cuda";
      return true;
    case Meaning::DefaultStream:
      if (value == "per-thread")
        flags.arguments.emplace_back(perThreadMacro);
      return true;
    default:
      return meaning == Meaning::Ignored;
    }
  }

  void applyToItem(const Option &option, StringRef item, unsigned depth) {
    switch (option.meaning) {
    case Meaning::Paths:
      flags.arguments.push_back(option.forClang.str() + resolved(item));
      break;
    case Meaning::Header: {
      // A header that is not in the folder is looked for on the include path.
      std::error_code error;
      flags.arguments.push_back(option.forClang.str() +
                                (fs::exists(resolved(item), error) ? resolved(item) : item.str()));
      break;
    }
    case Meaning::Macros:
      flags.arguments.push_back((option.forClang + item).str());
      break;
    case Meaning::AssemblerOptions:
      for (const std::string &word : splitCommand(item.trim('"')))
        flags.codeFlags.push_back("-Xptxas=" + word);
      break;
    case Meaning::HostOptions:
      llvm::append_range(hostWords, splitCommand(item.starts_with("\"") ? item.trim('"') : item,
                                                 origin.isWindows));
      break;
    default:
      readOptionsFile(item, {Compiler::Nvcc}, depth);
    }
  }

  void apply(const Option &option, StringRef value, bool usesLists, unsigned depth) {
    if (applySetting(option.meaning, value) || value.empty())
      return;
    const bool hasParameters = option.meaning == Meaning::Macros && value.contains('(');
    for (const std::string &item :
         usesLists && !hasParameters ? splitList(value) : std::vector{value.str()})
      applyToItem(option, item, depth);
  }

  CommandOrigin origin;
  CompileFlags flags;
  CodeRequests requests;
  std::vector<std::string> hostWords;
  std::vector<std::string> preprocessorWords;
  bool isRelocatable = false;
  unsigned optionsFiles = 0;
};

Compiler compilerOf(std::span<const std::string> words) {
  for (const StringRef word : words) {
    if (word.starts_with("-"))
      break;
    const std::string name = word.substr(word.find_last_of("/\\") + 1).lower();
    StringRef program = name;
    program.consume_back(".exe");
    if (program.contains("nvcc"))
      return Compiler::Nvcc;
    if (program == "cl" || program.starts_with("clang-cl") ||
        llvm::is_contained(words, "--driver-mode=cl"))
      return Compiler::Microsoft;
    if (program.contains("clang") || program.contains("++") || program.contains("gcc") ||
        program == "cc")
      return Compiler::Other;
  }
  return Compiler::Unnamed;
}

/// nvcc splits a variable at the blanks outside double quotes, and keeps the quotes.
std::vector<std::string> wordsOfVariable(StringRef name) {
  std::vector<std::string> words(1);
  bool isQuoted = false;
  for (const char one : llvm::sys::Process::GetEnv(name).value_or("")) {
    isQuoted = isQuoted != (one == '"');
    if (llvm::isSpace(one) && !isQuoted)
      words.emplace_back();
    else
      words.back() += one;
  }
  std::erase(words, "");
  return words;
}

} // namespace

bool CompileFlags::hasPerThreadDefaultStream() const {
  return llvm::any_of(arguments, [](StringRef flag) { return flag.starts_with(perThreadMacro); });
}

Architecture *CompileFlags::addArchitecture(std::string_view name) {
  if (name == "native" || name == "all" || name == "all-major")
    return nullptr;
  const std::optional<Architecture> architecture = readArchitecture(name);
  if (!architecture) {
    problems.push_back("unknown GPU architecture '" + std::string(name) + "'");
    return nullptr;
  }
  const auto known = std::ranges::find(architectures, architecture->name(), &Architecture::name);
  return &*(known != architectures.end()
                ? known
                : architectures.insert(std::ranges::upper_bound(architectures, *architecture),
                                       *architecture));
}

void CompileFlags::append(const CompileFlags &later) {
  llvm::append_range(arguments, later.arguments);
  llvm::append_range(codeFlags, later.codeFlags);
  llvm::append_range(problems, later.problems);
  forcesCuda = forcesCuda || later.forcesCuda;
  if (!later.architectures.empty())
    architectures = later.architectures;
}

CompileFlags translateFlags(std::span<const std::string> words, const fs::path &folder) {
  return translateCommand(words, {folder});
}

CompileFlags translateCommand(std::span<const std::string> words, const CommandOrigin &origin) {
  const Compiler compiler = compilerOf(words);
  if (compiler != Compiler::Nvcc)
    return Translator(origin).run(words, compiler);
  std::vector<std::string> all = wordsOfVariable("NVCC_PREPEND_FLAGS");
  llvm::append_range(all, words);
  llvm::append_range(all, wordsOfVariable("NVCC_APPEND_FLAGS"));
  return Translator(origin).run(all, compiler);
}

CompileFlags withNvccEnvironment(const CompileFlags &flags) {
  CompileFlags all = Translator().run(wordsOfVariable("NVCC_PREPEND_FLAGS"), Compiler::Nvcc);
  all.append(flags);
  all.append(Translator().run(wordsOfVariable("NVCC_APPEND_FLAGS"), Compiler::Nvcc));
  return all;
}

bool isStandardOfC(std::string_view argument) {
  return argument.starts_with("-std=") && !argument.starts_with("-std=gnu++");
}

std::vector<std::string> splitCommand(std::string_view command, bool isWindows) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  if (isWindows)
    llvm::cl::TokenizeWindowsCommandLine(command, saver, words);
  else
    llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

} // namespace warplint
