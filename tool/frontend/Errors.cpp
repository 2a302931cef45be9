#include "frontend/Errors.h"
#include "project/Files.h"
#include "system/Workers.h"

#include <clang/AST/Decl.h>
#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

using namespace clang;

constexpr size_t mostMessages = 3;
constexpr size_t mostErrors = 20'000;

/// nvcc accepts these, and Clang keeps the code in its tree all the same.
bool isHarmless(unsigned id) {
  switch (id) {
  case diag::err_ref_bad_target_global_initializer:
  case diag::err_cuda_extern_shared:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_requires_positive_value:
  case diag::err_pragma_loop_invalid_argument_type:
  case diag::err_target_unsupported_type:
    return true;
  default:
    return false;
  }
}

std::optional<Misuse::Kind> misuseOf(unsigned id) {
  if (id == diag::err_kern_type_not_void_return)
    return Misuse::KernelReturnsValue;
  return id == diag::err_global_call_not_config ? std::optional(Misuse::KernelCalledPlainly)
                                                : std::nullopt;
}

bool isTarget(const Diagnostic &info, unsigned argument, CUDAFunctionTarget target) {
  const bool isSigned = info.getArgKind(argument) == DiagnosticsEngine::ak_sint;
  return std::cmp_equal(isSigned ? info.getArgSInt(argument)
                                 : static_cast<int64_t>(info.getArgUInt(argument)),
                        static_cast<int>(target));
}

/// nvcc has device versions of much of the C library, which Clang or our declarations may lack. So
/// of the system's functions, only those from headers with nothing for a device count.
bool isSurelyHostOnly(const SourceManager &sources, SourceLocation declaration) {
  const SourceLocation place = sources.getExpansionLoc(declaration);
  if (!sources.isInSystemHeader(place))
    return true;
  const StringRef header = llvm::sys::path::filename(sources.getFilename(place));
  const StringRef name(sources.getCharacterData(sources.getSpellingLoc(declaration)));
  const bool isFromC =
      llvm::any_of(std::array{"rand ", "srand ", "exit ", "fprintf ", "fopen ", "sprintf ",
                              "snprintf ", "time ", "atoi ", "qsort ", "strlen ", "strcmp "},
                   [&](StringRef known) { return name.starts_with(known); });
  return isFromC ||
         llvm::is_contained(
             {"stl_vector.h", "basic_string.h", "ostream", "stl_map.h", "stl_algo.h"}, header);
}

/// A `__host__ __device__` caller gets only a warning from nvcc.
bool callsHostFromDevice(const Diagnostic &info, unsigned caller, unsigned callee,
                         SourceLocation declaration) {
  return (isTarget(info, caller, CUDAFunctionTarget::Device) ||
          isTarget(info, caller, CUDAFunctionTarget::Global)) &&
         isTarget(info, callee, CUDAFunctionTarget::Host) &&
         isSurelyHostOnly(info.getSourceManager(), declaration);
}

std::string describe(const Diagnostic &info) {
  SmallString<128> text;
  if (info.hasSourceManager() && info.getLocation().isValid()) {
    const SourceManager &sources = info.getSourceManager();
    if (const PresumedLoc place =
            sources.getPresumedLoc(sources.getExpansionLoc(info.getLocation()), false);
        place.isValid())
      text = llvm::formatv("{0}:{1}:{2}: ", spellPath(realPath(place.getFilename())).native(),
                           place.getLine(), place.getColumn())
                 .str();
  }
  info.FormatDiagnostic(text);
  constexpr size_t longestMessage = 300;
  return text.substr(0, longestMessage).str();
}

} // namespace

bool ErrorCollector::hasBrokenHead(const SourceManager &sources, SourceLocation name) const {
  const auto [file, end] = sources.getDecomposedExpansionLoc(name);
  const size_t begin = sources.getBufferData(file).take_front(end).find_last_of(";{}") + 1;
  return llvm::any_of(errors, [&](const Error &error) {
    const auto [other, offset] = sources.getDecomposedExpansionLoc(error.place);
    return other == file && offset >= begin && offset < end;
  });
}

void ErrorCollector::addNote(const Diagnostic &note) {
  if (!notesAreForLastError || note.getID() != diag::note_ovl_candidate_bad_target)
    return;
  const unsigned caller = note.getNumArgs() - 1;
  if (callsHostFromDevice(note, caller, caller - 1, note.getLocation()) &&
      !hasBrokenHead(note.getSourceManager(), note.getLocation())) {
    errors.back().misuse = Misuse::HostCallFromDevice;
    errors.back().declaration = note.getLocation();
  }
}

/// Clang keeps such a call in its tree, so it is a finding or nothing.
void ErrorCollector::addWrongSideCall(const Diagnostic &info) {
  const auto *callee = std::bit_cast<const NamedDecl *>(info.getRawArg(2));
  if (isa<FunctionDecl>(callee) && callsHostFromDevice(info, 3, 0, callee->getLocation()) &&
      !hasBrokenHead(info.getSourceManager(), callee->getLocation()))
    errors.push_back(
        {info.getLocation(), describe(info), Misuse::HostCallFromDevice, callee->getLocation()});
}

void ErrorCollector::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) {
  if (level == DiagnosticsEngine::Note)
    return addNote(info);
  notesAreForLastError = false;
  if (level < DiagnosticsEngine::Error || isHarmless(info.getID()))
    return;
  if (info.getID() == diag::err_ref_bad_target)
    return addWrongSideCall(info);
  if (level == DiagnosticsEngine::Fatal || info.getID() == diag::err_pp_include_too_deep)
    abandonTask(describe(info));
  if (info.hasSourceManager() && info.getLocation().isValid()) {
    const SourceManager &sources = info.getSourceManager();
    if (sources.isInSystemHeader(sources.getExpansionLoc(info.getLocation())))
      return;
  }
  errors.push_back({info.getLocation(), describe(info), misuseOf(info.getID()), {}});
  notesAreForLastError = true;
  hasRejectedShared = info.getID() == diag::err_shared_var_init;
  if (errors.size() > mostErrors)
    abandonTask(llvm::formatv("it has more than {0} errors; the first is {1}", mostErrors,
                              errors.front().message));
}

void ErrorCollector::reviveShared(const DeclContext &scope) {
  if (!std::exchange(hasRejectedShared, false) || errors.empty())
    return;
  for (Decl *declaration : scope.noload_decls()) {
    if (declaration->isInvalidDecl() && declaration->getLocation() == errors.back().place) {
      declaration->setInvalidDecl(false);
      errors.pop_back();
      return;
    }
  }
}

std::vector<SourceLocation> ErrorCollector::places() const {
  std::vector<SourceLocation> all;
  all.reserve(errors.size());
  for (const Error &error : errors)
    all.push_back(error.place);
  return all;
}

void ErrorCollector::summarize(FileSummary &summary) const {
  size_t count = 0;
  for (const Error &error : errors)
    if (!error.misuse && ++count <= mostMessages)
      summary.markPartial(error.message);
  summary.parseErrors = count;
  if (count > mostMessages)
    summary.markPartial(llvm::formatv("and {0} more errors", count - mostMessages));
}

} // namespace warplint
