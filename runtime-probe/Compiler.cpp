#include "Compiler.h"

#include <algorithm>
#include <cstring>
#include <cxxabi.h>
#include <elf.h>
#include <fstream>
#include <memory>

namespace warplint::probe {
namespace {

/// nvcc builds shell commands from its arguments, and quotes them only in part.
void requirePlain(const std::string &word) {
  const auto hasOneOf = [&](std::string_view characters) {
    return word.find_first_of(characters) != std::string::npos;
  };
  const bool hasControl = std::ranges::any_of(word, [](unsigned char one) { return one < ' '; });
  if (hasControl || hasOneOf("$`\\;&|'") || (hasOneOf("\"") && hasOneOf("()<>*?[]{}~#!")))
    throw Obstacle("'" + word + "' is not passed to nvcc, whose shell could run part of it");
}

std::string demangled(std::string symbol) {
  if (symbol.starts_with("__nv_static_") && symbol.find("__Z") != std::string::npos)
    symbol.erase(0, symbol.rfind("__Z") + 1);
  const std::unique_ptr<char, void (*)(void *)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text != nullptr && symbol.starts_with("_Z") ? text.get() : symbol;
}

/// The name and the template arguments. The two compilers spell `enable_if` in the rest
/// differently.
std::string withoutSignature(const std::string &name) {
  size_t end = name.size();
  int depth = 0;
  while (end > 0 && (depth > 0 || end == name.size())) {
    --end;
    depth += (name[end] == ')' ? 1 : 0) - (name[end] == '(' ? 1 : 0);
  }
  size_t start = end;
  for (; start > 0 && (depth > 0 || name[start - 1] != ' '); --start)
    depth += (name[start - 1] == '>' || name[start - 1] == ')' ? 1 : 0) -
             (name[start - 1] == '<' || name[start - 1] == '(' ? 1 : 0);
  return name.substr(start, end - start);
}

/// `_ZN2ns1kIfLi4EEE` of a template's mangled name, for one that the C++ library cannot demangle.
std::string templateNameOf(const std::string &symbol) {
  for (size_t end = symbol.find('E'); end != std::string::npos; end = symbol.find('E', end + 1))
    if (const std::string name = demangled(symbol.substr(0, end + 1) + "vv"); name.ends_with(">()"))
      return withoutSignature(name);
  return {};
}

template <typename Record> Record recordAt(const std::string &bytes, size_t offset) {
  Record record{};
  if (offset <= bytes.size() && sizeof record <= bytes.size() - offset)
    std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

} // namespace

const CompiledKernel *Cubin::find(const std::string &symbol) const {
  for (const auto spell :
       {+[](const std::string &one) { return demangled(one); }, templateNameOf}) {
    const std::string wanted = spell(symbol);
    const auto matches = [&](const CompiledKernel &kernel) {
      return spell(kernel.symbol) == wanted;
    };
    if (!wanted.empty() && std::ranges::count_if(kernels, matches) == 1)
      return &*std::ranges::find_if(kernels, matches);
  }
  return nullptr;
}

bool Cubin::hasManagedVariables() const {
  constexpr unsigned char managedMark = 4;
  std::ifstream file(path, std::ios::binary);
  const std::string bytes{std::istreambuf_iterator<char>(file), {}};
  const auto header = recordAt<Elf64_Ehdr>(bytes, 0);
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = recordAt<Elf64_Shdr>(bytes, header.e_shoff + (index * sizeof(Elf64_Shdr)));
    for (size_t at = 0; section.sh_type == SHT_SYMTAB && at < section.sh_size;
         at += sizeof(Elf64_Sym))
      if (const auto symbol = recordAt<Elf64_Sym>(bytes, section.sh_offset + at);
          ELF64_ST_TYPE(symbol.st_info) != STT_FUNC && (symbol.st_other & managedMark) != 0)
        return true;
  }
  return false;
}

std::vector<std::string> nvccFlags(const std::vector<std::string> &flags) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> allowed{
      {{"-isystem", "-isystem"},
       {"-iquote", "-I"},
       {"-idirafter", "-isystem"},
       {"-I", "-I"},
       {"-D", "-D"},
       {"-U", "-U"},
       {"--include=", "-include"},
       {"-std=gnu++", "-std"}}};
  std::vector<std::string> words;
  for (const std::string &flag : flags) {
    // nvcc defines these itself, and the switches on `char` or on C change no kernel's resources.
    if (flag.starts_with("-D__CUDACC_") || flag.starts_with("-D_OPENMP") ||
        flag.ends_with("-char") || flag.ends_with("char8_t") || flag == "-fms-extensions" ||
        (flag.starts_with("-std=gnu") && !flag.starts_with("-std=gnu++")))
      continue;
    const auto *option =
        std::ranges::find_if(allowed, [&](const auto &one) { return flag.starts_with(one.first); });
    if (option == allowed.end() || flag.size() == option->first.size() ||
        flag[option->first.size()] == '-')
      throw Obstacle("the flag '" + flag + "' is not one that the probe passes to nvcc");
    requirePlain(flag);
    words.insert(words.end(),
                 {std::string(option->second),
                  (option->second == "-std" ? "c++" : "") + flag.substr(option->first.size())});
  }
  return words;
}

Cubin compile(const std::string &source, const std::vector<std::string> &flags,
              const std::string &architecture, Scratch &scratch, const Limits &limits) {
  const std::string nvcc = findTool("nvcc");
  if (nvcc.empty())
    throw Obstacle("nvcc was not found");
  const std::string path = std::filesystem::absolute(source).lexically_normal();
  requirePlain(path + architecture);
  Cubin cubin{scratch.newFile(".cubin"), architecture, {}};
  std::vector<std::string> command = nvccFlags(flags);
  command.insert(command.begin(), {nvcc, "-cubin", "-lineinfo", "-w", "-Xptxas", "-v",
                                   "--extended-lambda", "--expt-relaxed-constexpr",
                                   "-arch=" + architecture, "-x", "cu", "-o", cubin.path});
  command.push_back(path);
  const Outcome outcome = run(command, limits);
  if (!outcome.failure.empty()) {
    const std::vector<std::string> lines = linesOf(outcome.output);
    const auto error = std::ranges::find_if(lines, [](const std::string &line) {
      return line.find("error") != std::string::npos || line.find("fatal") != std::string::npos;
    });
    constexpr size_t longestQuote = 300;
    throw Obstacle("nvcc " + (error != lines.end()
                                  ? "could not compile it: " + error->substr(0, longestQuote)
                                  : outcome.failure));
  }
  cubin.kernels = parsePtxas(outcome.output);
  return cubin;
}

int64_t mostThreadsWith(int64_t registers) {
  // Each quarter of a multiprocessor has its own registers, and gives them out eight a thread.
  constexpr int64_t quarters = 4;
  constexpr int64_t registersPerLane = 512;
  constexpr int64_t lanes = 32;
  return registersPerLane / std::max<int64_t>((registers + 7) / 8 * 8, 8) * quarters * lanes;
}

} // namespace warplint::probe
