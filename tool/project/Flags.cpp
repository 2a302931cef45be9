#include "project/Flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr unsigned deepestOptionsFile = 8;
constexpr unsigned mostOptionsFiles = 64;
constexpr int oldestArchitecture = 50;
constexpr std::string_view perThreadMacro = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";

enum class Meaning : uint8_t {
  Paths,
  Header,
  Macros,
  Standard,
  Architectures,
  GenerateCode,
  HostOptions,
  OptionsFiles,
  DefaultStream,
  Language,
  Ignored, ///< Takes a value that may itself look like a flag.
};

struct Option {
  std::vector<StringRef> names;
  Meaning meaning;
  StringRef forClang;
};

const std::vector<Option> &optionsWithValues() {
  static const std::vector<Option> options{
      {{"-isystem", "--system-include"}, Meaning::Paths, "-isystem"},
      {{"-iquote"}, Meaning::Paths, "-iquote"},
      {{"-idirafter"}, Meaning::Paths, "-idirafter"},
      {{"-I", "--include-path", "--include-directory"}, Meaning::Paths, "-I"},
      {{"-include", "--pre-include", "--include"}, Meaning::Header, "--include="},
      {{"-D", "--define-macro"}, Meaning::Macros, "-D"},
      {{"-U", "--undefine-macro"}, Meaning::Macros, "-U"},
      {{"-std", "--std"}, Meaning::Standard, "-std="},
      {{"-arch", "--gpu-architecture", "-code", "--gpu-code", "--cuda-gpu-arch", "--offload-arch"},
       Meaning::Architectures,
       ""},
      {{"-gencode", "--generate-code"}, Meaning::GenerateCode, ""},
      {{"-Xcompiler", "--compiler-options"}, Meaning::HostOptions, ""},
      {{"-optf", "--options-file"}, Meaning::OptionsFiles, ""},
      {{"-default-stream", "--default-stream", "-fgpu-default-stream"}, Meaning::DefaultStream, ""},
      {{"-x", "--x", "--language"}, Meaning::Language, "-x"},
      {{"-Xptxas",
        "--ptxas-options",
        "-Xlinker",
        "--linker-options",
        "-Xnvlink",
        "--nvlink-options",
        "-Xarchive",
        "--archive-options",
        "-Xfatbin",
        "--fatbin-options",
        "-Xcudafe",
        "-Xcicc",
        "-Xclang",
        "-Xcuda-ptxas",
        "-Xcuda-fatbinary",
        "-Xassembler",
        "-mllvm",
        "-run-args",
        "--run-args",
        "-include-pch",
        "-o",
        "--output-file",
        "-MF",
        "-MT",
        "-MQ"},
       Meaning::Ignored,
       ""},
  };
  return options;
}

/// Flags with no value, and what they define.
StringRef macroFor(StringRef flag) {
  if (flag == "--extended-lambda" || flag == "-extended-lambda" ||
      flag == "--expt-extended-lambda" || flag == "-expt-extended-lambda")
    return "-D__CUDACC_EXTENDED_LAMBDA__";
  if (flag == "--expt-relaxed-constexpr" || flag == "-expt-relaxed-constexpr")
    return "-D__CUDACC_RELAXED_CONSTEXPR__";
  if (flag == "-G" || flag == "--device-debug")
    return "-D__CUDACC_DEBUG__";
  return flag == "-fopenmp" ? "-D_OPENMP=201511" : "";
}

bool changesTheLanguage(StringRef flag) {
  return flag == "-fsigned-char" || flag == "-funsigned-char" || flag == "-fms-extensions" ||
         flag == "-fchar8_t" || flag == "-fno-char8_t";
}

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

class Translator {
public:
  explicit Translator(const fs::path &folder) : folder(folder) {}

  CompileFlags flags;

  void translate(std::span<const std::string> words, bool usesLists, unsigned depth) {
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
      if (option != nullptr)
        apply(*option, value, usesLists, depth);
      else if (word.starts_with("@"))
        readOptionsFile(word.drop_front(), usesLists, depth);
      else if (changesTheLanguage(word) || !macroFor(word).empty())
        flags.arguments.emplace_back(changesTheLanguage(word) ? word : macroFor(word));
    }
  }

private:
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

  std::string resolved(StringRef path) const {
    return (folder / path.trim('"').str()).lexically_normal().string();
  }

  void readOptionsFile(StringRef path, bool usesLists, unsigned depth) {
    const std::string file = resolved(path);
    std::error_code error;
    if (depth >= deepestOptionsFile || ++optionsFiles > mostOptionsFiles) {
      flags.problems.push_back("the options file '" + file + "' is nested too deeply");
    } else if (!fs::is_regular_file(file, error)) {
      flags.problems.push_back("the options file '" + file + "' does not exist");
    } else if (const auto contents = llvm::MemoryBuffer::getFile(file)) {
      translate(splitCommand((*contents)->getBuffer()), usesLists, depth + 1);
    } else {
      flags.problems.push_back("the options file '" + file + "' cannot be read");
    }
  }

  void setStandard(StringRef name) {
    StringRef year = name;
    const bool isCxx = year.consume_front("c++") || year.consume_front("gnu++");
    if (year == "98" || year == "03" || year == "0x")
      year = "11";
    if (isCxx && llvm::is_contained(
                     {"11", "14", "17", "20", "23", "26", "1y", "1z", "2a", "2b", "2c"}, year))
      flags.arguments.push_back(("-std=gnu++" + year).str());
    else
      flags.problems.push_back(("unknown C++ standard '" + name + "'").str());
  }

  void addCodeTargets(StringRef specification) {
    llvm::SmallVector<StringRef> parts;
    llvm::SplitString(specification, parts, ",=[]\"\\ ");
    for (const StringRef part : parts)
      if (part != "arch" && part != "code")
        flags.addArchitecture(part);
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
    case Meaning::HostOptions:
      llvm::append_range(hostWords, splitCommand(item.trim('"')));
      break;
    default:
      readOptionsFile(item, true, depth);
    }
  }

  void apply(const Option &option, StringRef value, bool usesLists, unsigned depth) {
    if (option.meaning == Meaning::Standard)
      return setStandard(value);
    if (option.meaning == Meaning::Architectures || option.meaning == Meaning::GenerateCode)
      return addCodeTargets(value);
    if (option.meaning == Meaning::Language) {
      flags.forcesCuda = value == "cu" || value == "cuda";
      return;
    }
    if (option.meaning == Meaning::DefaultStream && value == "per-thread")
      flags.arguments.emplace_back(perThreadMacro);
    if (option.meaning == Meaning::DefaultStream || option.meaning == Meaning::Ignored ||
        value.empty())
      return;
    const bool hasParameters = option.meaning == Meaning::Macros && value.contains('(');
    for (const std::string &item :
         usesLists && !hasParameters ? splitList(value) : std::vector{value.str()})
      applyToItem(option, item, depth);
    if (!hostWords.empty() && depth < deepestOptionsFile)
      translate(std::exchange(hostWords, {}), false, depth + 1);
  }

  const fs::path &folder;
  std::vector<std::string> hostWords;
  unsigned optionsFiles = 0;
};

/// Only nvcc reads `-Ia,b` as two folders.
bool namesOtherCompiler(std::span<const std::string> words) {
  for (const StringRef word : words) {
    if (word.starts_with("-"))
      break;
    const std::string program = fs::path(word.str()).filename().string();
    if (StringRef(program).contains("nvcc"))
      return false;
    if (StringRef(program).contains("clang") || StringRef(program).contains("++") ||
        StringRef(program).contains("gcc"))
      return true;
  }
  return false;
}

} // namespace

bool CompileFlags::hasPerThreadDefaultStream() const {
  return llvm::any_of(arguments, [](StringRef flag) { return flag.starts_with(perThreadMacro); });
}

void CompileFlags::addArchitecture(std::string_view name) {
  if (name == "native" || name == "all" || name == "all-major")
    return;
  std::optional<Architecture> architecture = Architecture::parse(name);
  int number = 0;
  // Older GPUs than Clang can parse for differ in nothing that a check looks at.
  if (!architecture && !StringRef(name).split('_').second.getAsInteger(10, number) &&
      number >= 10 && number < oldestArchitecture)
    architecture = Architecture{oldestArchitecture, ""};
  if (!architecture)
    problems.push_back("unknown GPU architecture '" + std::string(name) + "'");
  else if (!llvm::is_contained(architectures, *architecture))
    architectures.insert(std::ranges::upper_bound(architectures, *architecture), *architecture);
}

void CompileFlags::append(const CompileFlags &later) {
  llvm::append_range(arguments, later.arguments);
  llvm::append_range(problems, later.problems);
  forcesCuda = forcesCuda || later.forcesCuda;
  if (!later.architectures.empty())
    architectures = later.architectures;
}

CompileFlags translateFlags(std::span<const std::string> words, const fs::path &folder) {
  Translator translator(folder);
  translator.translate(words, !namesOtherCompiler(words), 0);
  return std::move(translator.flags);
}

std::vector<std::string> splitCommand(std::string_view command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

} // namespace warplint
