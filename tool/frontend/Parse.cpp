#include "frontend/Parse.h"

#include "evaluate/Evaluate.h"
#include "frontend/Errors.h"
#include "frontend/FileSystem.h"
#include "frontend/MemberTargets.h"
#include "frontend/Preprocessing.h"
#include "frontend/Templates.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/TemplateInstCallback.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

using namespace clang;

// These stop runaway macros and templates, and leave room for files that use CUB and Thrust.
constexpr uint64_t mostTokens = 30'000'000;
constexpr uint64_t mostInstantiations = 300'000;

std::vector<std::string> commandFor(const Unit &unit, const Architecture &architecture) {
  const std::string root(embeddedRoot);
  // The driver finds the C++ library's headers from its own path. It is not run.
  std::vector<std::string> command =
      splitCommand("/usr/bin/clang++ --no-default-config -fsyntax-only -nobuiltininc -std=gnu++17 "
                   "-Wno-everything -ferror-limit=0 -fno-spell-checking");
  // Later versions mangle templates in a way that nvcc does not.
  command.emplace_back("-fclang-abi-compat=17");
  command.push_back("-isystem" + root + "/dialect");
  if (unit.isPlainCxx) {
    command.emplace_back("-xc++");
  } else {
    llvm::append_range(
        command,
        splitCommand(
            "-xcuda --cuda-device-only -fgpu-rdc -nocudainc -nocudalib --cuda-feature=+ptx88 "
            "-Xclang -target-sdk-version=12.9"));
    command.insert(command.end(), {"--cuda-path=" + root, "--cuda-gpu-arch=" + architecture.name(),
                                   "-isystem" + root + "/clang/cuda_wrappers",
                                   unit.toolkit ? "--include=__clang_cuda_runtime_wrapper.h"
                                                : "--include=cuda_runtime.h",
                                   "--include=warplint_nvcc.h"});
  }
  command.push_back("-isystem" + root + "/clang");
  llvm::append_range(command, unit.flags.arguments);
  if (unit.toolkit) {
    command.push_back("-isystem" + unit.toolkit->includeFolder.string());
    command.push_back("-isystem" + (unit.toolkit->includeFolder / "cccl").string());
  } else {
    command.push_back("-isystem" + root + "/cuda");
  }
  command.insert(command.end(), {"-idirafter" + root + "/fallback",
                                 "-idirafter" + std::string(standInRoot), "--", unit.path});
  return command;
}

struct Session {
  const Unit &unit;
  Trace &trace;
  FileSummary &summary;
  const Refuse &refuse;
  ErrorCollector collector{refuse};
  bool isDone = false;
};

class InstantiationLimit : public TemplateInstantiationCallback {
public:
  explicit InstantiationLimit(const Refuse &refuse) : refuse(refuse) {}

  void initialize(const Sema & /*sema*/) override {}
  void finalize(const Sema & /*sema*/) override {}
  void atTemplateEnd(const Sema & /*sema*/, const Sema::CodeSynthesisContext & /*what*/) override {}
  void atTemplateBegin(const Sema & /*sema*/, const Sema::CodeSynthesisContext &what) override {
    if (what.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
        ++count > mostInstantiations)
      refuse(llvm::formatv("it instantiates more than {0:N} templates", mostInstantiations));
  }

private:
  const Refuse &refuse;
  uint64_t count = 0;
};

class Evaluator : public SemaConsumer {
public:
  explicit Evaluator(Session &session) : session(session) {}

  void InitializeSema(Sema &semantics) override {
    sema = &semantics;
    sema->TemplateInstCallbacks.push_back(std::make_unique<InstantiationLimit>(session.refuse));
    sema->getPreprocessor().setTokenWatcher([this](const Token &token) {
      if (++tokens > mostTokens)
        session.refuse(llvm::formatv("it expands to more than {0:N} tokens", mostTokens));
      members.watch(token, *sema);
      if (sema->CurContext != nullptr)
        session.collector.reviveShared(*sema->CurContext);
    });
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function != nullptr && isGuessing)
        guessed.push_back(function);
    return true;
  }

  void HandleTagDeclDefinition(TagDecl *tag) override {
    if (const auto *record = dyn_cast<CXXRecordDecl>(tag);
        record != nullptr && !isInSystemHeader(*tag))
      members.noteClass(*record);
  }

  bool shouldSkipFunctionBody(Decl *declaration) override {
    const FunctionDecl *function = declaration->getAsFunction();
    // Whether these are empty decides whether their class may be `__shared__`.
    const bool isStructor = isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(function) &&
                            function->getNumParams() == 0 && function->hasAttr<CUDADeviceAttr>();
    return function != nullptr && !isStructor && isInSystemHeader(*declaration) &&
           !entersLibraryFunction(*function);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    Trace &trace = session.trace;
    isGuessing = true;
    for (const std::string &instance : instantiateUnusedTemplates(*sema, session.collector))
      trace.remarks.push_back("'" + instance + "' was analysed with guessed template arguments");
    for (const ErrorCollector::Error &error : session.collector.errors) {
      const bool isOwn = error.declaration.isValid() &&
                         !sema->getSourceManager().isInSystemHeader(error.declaration);
      if (error.misuse)
        trace.misuses.push_back({*error.misuse, addSite(context, error.place, trace),
                                 isOwn ? addSite(context, error.declaration, trace) : 0});
    }
    evaluate(context, session.collector.places(), guessed, trace);
    session.isDone = true;
  }

private:
  bool isInSystemHeader(const Decl &declaration) const {
    const SourceManager &sources = sema->getSourceManager();
    return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
  }

  Session &session;
  Sema *sema = nullptr;
  MemberTargets members;
  uint64_t tokens = 0;
  bool isGuessing = false;
  std::vector<const FunctionDecl *> guessed;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(Session &session) : session(session) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    preparePreprocessor(compiler, session.unit, session.summary, session.refuse);
    return std::make_unique<Evaluator>(session);
  }

private:
  Session &session;
};

} // namespace

void parseAndEvaluate(const Unit &unit, Trace &trace, FileSummary &summary, const Refuse &refuse) {
  std::vector<std::string> untouched{"/usr/include/", "/usr/bin/", "/usr/lib/"};
  if (unit.toolkit)
    untouched.push_back(unit.toolkit->includeFolder.string());
  const auto files = makeFileSystem(untouched);
  const std::vector<std::string> command = commandFor(unit, trace.architecture);
  const auto arguments =
      llvm::to_vector(llvm::map_range(command, std::mem_fn(&std::string::c_str)));

  Session session{unit, trace, summary, refuse};
  DiagnosticOptions options;
  CreateInvocationOptions driver;
  driver.VFS = files;
  driver.Diags = CompilerInstance::createDiagnostics(*files, options, &session.collector, false);
  if (const std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, driver)) {
    invocation->getFrontendOpts().SkipFunctionBodies = true;
    invocation->getFrontendOpts().DisableFree = true;
    invocation->getLangOpts().GPUAllowDeviceInit = 1;
    invocation->getDiagnosticOpts().ShowCarets = false;
    CompilerInstance compiler(invocation);
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&session.collector, false);
    Action action(session);
    compiler.ExecuteAction(action);
  }
  session.collector.summarize(summary);
  if (!session.isDone)
    summary.markFailed("Clang could not parse it");
}

} // namespace warplint
