#include "frontend/Parse.h"

#include "evaluate/Evaluate.h"
#include "frontend/Errors.h"
#include "frontend/FileSystem.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

namespace warplint {
namespace {

using namespace clang;

std::vector<std::string> commandFor(const ParseJob &job, const Architecture &architecture) {
  const std::string root(embeddedRoot);
  std::vector<std::string> command{
      // The driver finds the C++ library's headers from its own path. It is not run.
      "/usr/bin/clang++",
      "--no-default-config",
      "-fsyntax-only",
      "-nobuiltininc",
      "-xcuda",
      "--cuda-device-only",
      "--cuda-gpu-arch=" + architecture.name(),
      "-fgpu-rdc",
      "--cuda-path=" + root,
      "-nocudainc",
      "-nocudalib",
      "--cuda-feature=+ptx88",
      "-Xclang",
      "-target-sdk-version=12.9",
      "-std=gnu++17",
      "-Wno-everything",
      "-ferror-limit=0",
      "-fno-spell-checking",
      "-isystem" + root + "/dialect", "-isystem" + root + "/clang/cuda_wrappers", "-isystem" + root + "/clang",
      "-idirafter" + root + "/fallback"};
  command.emplace_back(job.toolkit ? "--include=__clang_cuda_runtime_wrapper.h" : "--include=cuda_runtime.h");
  command.emplace_back("--include=warplint_nvcc.h");
  llvm::append_range(command, job.flags.arguments);
  if (job.toolkit) {
    command.push_back("-isystem" + job.toolkit->includeFolder.string());
    command.push_back("-isystem" + (job.toolkit->includeFolder / "cccl").string());
  } else {
    command.push_back("-isystem" + root + "/cuda");
  }
  command.push_back("-idirafter" + std::string(standInRoot));
  command.insert(command.end(), {"--", job.path});
  return command;
}

/// Survives missing headers, and tells the program's own files that the compiler is nvcc. The
/// toolkit's headers must not hear that: they would use nvcc's built-ins.
class Includes : public PPCallbacks {
public:
  Includes(Preprocessor &preprocessor, const ParseJob &job, FileSummary &summary)
      : preprocessor(preprocessor), summary(summary) {
    const Toolkit toolkit = job.toolkit.value_or(Toolkit{{}, 13000});
    define("__NVCC__", 1);
    define("__CUDACC_VER_MAJOR__", toolkit.major());
    define("__CUDACC_VER_MINOR__", toolkit.minor());
    define("__CUDACC_VER_BUILD__", 0);
  }

  bool FileNotFound(StringRef name) override {
    summary.markPartial(("the header '" + name + "' was not found").str());
    return true;
  }

  void LexedFileChanged(FileID /*file*/, LexedFileChangeReason /*reason*/,
                        SrcMgr::CharacteristicKind kind, FileID /*previous*/,
                        SourceLocation place) override {
    const bool isOwnCode = kind == SrcMgr::C_User;
    if (isOwnCode == areDefined || place.isInvalid())
      return;
    areDefined = isOwnCode;
    for (const auto &[name, macro] : macros) {
      if (isOwnCode)
        preprocessor.appendDefMacroDirective(name, macro, place);
      else
        preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                    UndefMacroDirective(place));
    }
  }

private:
  void define(StringRef name, int value) {
    Token number;
    number.startToken();
    number.setKind(tok::numeric_constant);
    preprocessor.CreateString(std::to_string(value), number);
    MacroInfo *macro = preprocessor.AllocateMacroInfo(number.getLocation());
    macro->setTokens(number, preprocessor.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(number.getLocation());
    macros.emplace_back(preprocessor.getIdentifierInfo(name), macro);
  }

  Preprocessor &preprocessor;
  FileSummary &summary;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> macros;
  bool areDefined = false;
};

class Evaluator : public ASTConsumer {
public:
  Evaluator(const ErrorCollector &errors, Trace &trace, bool &isDone)
      : errors(errors), trace(trace), isDone(isDone) {}

  bool shouldSkipFunctionBody(Decl *declaration) override {
    const SourceManager &sources = declaration->getASTContext().getSourceManager();
    const FunctionDecl *function = declaration->getAsFunction();
    return function != nullptr &&
           sources.isInSystemHeader(sources.getExpansionLoc(declaration->getLocation())) &&
           !entersLibraryFunction(*function);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    evaluate(context, errors.places, trace);
    isDone = true;
  }

private:
  const ErrorCollector &errors;
  Trace &trace;
  bool &isDone;
};

class Action : public ASTFrontendAction {
public:
  Action(const ParseJob &job, const ErrorCollector &errors, Trace &trace, FileSummary &summary)
      : job(job), errors(errors), trace(trace), summary(summary) {}

  bool isDone = false;

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<Includes>(preprocessor, job, summary));
    return std::make_unique<Evaluator>(errors, trace, isDone);
  }

private:
  const ParseJob &job;
  const ErrorCollector &errors;
  Trace &trace;
  FileSummary &summary;
};

} // namespace

void parseAndEvaluate(const ParseJob &job, Trace &trace, FileSummary &summary) {
  std::vector<std::string> untouched{"/usr/include/", "/usr/bin/", "/usr/lib/"};
  if (job.toolkit)
    untouched.push_back(job.toolkit->includeFolder.string());
  const auto files = makeFileSystem(untouched);
  const std::vector<std::string> command = commandFor(job, trace.architecture);
  std::vector<const char *> arguments;
  arguments.reserve(command.size());
  for (const std::string &word : command)
    arguments.push_back(word.c_str());

  ErrorCollector errors;
  DiagnosticOptions options;
  CreateInvocationOptions driver;
  driver.VFS = files;
  driver.Diags = CompilerInstance::createDiagnostics(*files, options, &errors, false);
  const std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, driver);
  Action action(job, errors, trace, summary);
  if (invocation != nullptr) {
    invocation->getFrontendOpts().SkipFunctionBodies = true;
    invocation->getFrontendOpts().DisableFree = true;
    invocation->getDiagnosticOpts().ShowCarets = false;
    CompilerInstance compiler(invocation);
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&errors, false);
    compiler.ExecuteAction(action);
  }
  errors.summarize(summary);
  if (!action.isDone)
    summary.markFailed("Clang could not parse it");
}

} // namespace warplint
