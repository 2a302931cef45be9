#include "project/CodeRequests.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint {
namespace {

using llvm::StringRef;
using Code = Architecture::Code;

constexpr int oldestArchitecture = 50;

std::vector<std::string> namesIn(StringRef list) {
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(list, names, ",=[]\"\\ ");
  return {names.begin(), names.end()};
}

void addCodeTo(Architecture &source, const Architecture &target, Code code) {
  llvm::append_range(source.gpus, target.gpusThatRun(code));
  source.hasSpecificCode = source.hasSpecificCode || target.suffix == "a";
}

} // namespace

std::optional<Architecture> readArchitecture(StringRef name) {
  int number = 0;
  // They differ in nothing that a check looks at.
  if (!name.split('_').second.getAsInteger(10, number) && number >= 10 &&
      number < oldestArchitecture)
    return Architecture{oldestArchitecture};
  return Architecture::parse(name);
}

void CodeRequests::setArchitecture(StringRef name) { plain.architectures = namesIn(name); }

void CodeRequests::addCode(StringRef names) { llvm::append_range(plain.codes, namesIn(names)); }

void CodeRequests::addGenerateCode(StringRef specification) {
  generated.emplace_back();
  bool isCode = false;
  for (const std::string &word : namesIn(specification)) {
    if (word == "arch" && !generated.back().architectures.empty())
      generated.emplace_back();
    if (word == "arch" || word == "code")
      isCode = word == "code";
    else
      (isCode ? generated.back().codes : generated.back().architectures).push_back(word);
  }
}

void CodeRequests::addOffloadArchitectures(StringRef names) {
  generated.push_back({namesIn(names), {}});
}

void CodeRequests::Request::addTo(CompileFlags &flags) const {
  for (const std::string &name : architectures.empty() ? codes : architectures) {
    Architecture *source = flags.addArchitecture(name);
    if (source == nullptr)
      continue;
    // `-arch=sm_90a` embeds the PTX of plain compute_90 too.
    if (codes.empty())
      addCodeTo(*source, name.starts_with("sm_") ? Architecture{source->number} : *source,
                Code::Ptx);
    for (const std::string &code : codes) {
      const std::optional<Architecture> target = readArchitecture(code);
      if (!target)
        flags.problems.push_back("unknown GPU architecture '" + code + "'");
      else
        addCodeTo(*source, *target, code.starts_with("sm_") ? Code::Machine : Code::Ptx);
    }
  }
}

void CodeRequests::addTo(CompileFlags &flags) const {
  plain.addTo(flags);
  for (const Request &request : generated)
    request.addTo(flags);
}

} // namespace warplint
