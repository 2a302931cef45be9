#include "frontend/Parse.h"

#include "engine/evaluate/walk/Evaluate.h"
#include "finding/Stopwatch.h"
#include "frontend/Preamble.h"
#include "frontend/Preprocessing.h"
#include "frontend/Supervisor.h"
#include "frontend/Templates.h"
#include "project/Files.h"
#include "project/Source.h"
#include "repair/Repair.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Sema.h>

namespace warplint {
namespace {

using namespace clang;

struct Session {
  const Compilation &compilation;
  const Preamble &preamble;
  ErrorCollector &collector;
  Trace &trace;
  FileSummary &summary;
  llvm::function_ref<std::vector<Finding>()> check;
  /// An editor's file that only instantiates its headers' templates has no place for a finding.
  bool mayShowFindings = true;
  std::vector<Decl *> declarations;
  std::optional<std::vector<Finding>> findings;
};

class Evaluator : public Supervisor {
public:
  explicit Evaluator(Session &session) : Supervisor(session.collector), session(session) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function != nullptr && isGuessing)
        guessed.push_back(function);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    Trace &trace = session.trace;
    isGuessing = true;
    for (const std::string &instance : instantiateUnusedTemplates(*sema, collector))
      trace.remarks.push_back("'" + instance + "' was analysed with guessed template arguments");
    for (const ErrorCollector::Error &error : collector.errors) {
      const bool isOwn = error.declaration.isValid() &&
                         !sema->getSourceManager().isInSystemHeader(error.declaration);
      if (error.misuse)
        trace.misuses.push_back({*error.misuse, addSite(context, error.place, trace),
                                 isOwn ? addSite(context, error.declaration, trace) : 0});
    }
    collector.summarize(session.summary);
    llvm::append_range(session.declarations, ownDeclarations(context));
    const std::vector<SourceLocation> errors = collector.places();
    const ParsedFile file{context, sema->getPreprocessor(), session.declarations, errors, guessed};
    const Stopwatch evaluation(session.summary, "evaluation");
    if (session.mayShowFindings)
      evaluate(file, trace);
    session.findings = session.check();
    const Stopwatch fixes(session.summary, "fixes");
    completeFindings(file, sema->getPreprocessor(), trace, *session.findings);
  }

protected:
  void noteToken(const Token &token) override {
    if (session.mayShowFindings || !token.isOneOf(tok::l_brace, tok::eof))
      return;
    const SourceManager &sources = sema->getSourceManager();
    const auto isOpen = [](const std::string &header) {
      return unsavedBytes(realPath(header)) != nullptr;
    };
    session.mayShowFindings =
        token.is(tok::l_brace)
            ? sources.isWrittenInMainFile(sources.getExpansionLoc(token.getLocation()))
            : llvm::any_of(session.summary.includes, isOpen);
    if (token.is(tok::eof) && !session.mayShowFindings)
      sema->PendingInstantiations.clear();
  }

private:
  Session &session;
  bool isGuessing = false;
  std::vector<const FunctionDecl *> guessed;
};

class Action : public ASTFrontendAction {
public:
  explicit Action(Session &session) : session(session) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    preparePreprocessor(compiler, session.compilation, session.summary);
    auto consumer = std::make_unique<Evaluator>(session);
    evaluator = consumer.get();
    return consumer;
  }

  void ExecuteAction() override {
    session.declarations = session.preamble.loadDeclarations(getCompilerInstance(), *evaluator);
    ASTFrontendAction::ExecuteAction();
  }

private:
  Session &session;
  Evaluator *evaluator = nullptr;
};

} // namespace

std::vector<Finding> analyse(const ParseJob &job, Trace &trace,
                             llvm::function_ref<std::vector<Finding>()> check) {
  const Stopwatch stopwatch(job.summary, "parse");
  ErrorCollector collector;
  Compilation compilation(job.unit, trace.architecture, job.inputs, collector);
  llvm::append_range(job.lookups, compilation.inferred.lookups);
  for (const std::filesystem::path &folder : compilation.inferred.folders)
    job.summary.flags.push_back("-idirafter" + folder.native());
  Preamble preamble;
  Session session{compilation, preamble, collector, trace, job.summary, check, !job.isForEditor};
  if (compilation.invocation) {
    if (job.store != nullptr)
      preamble.prepare(compilation, *job.store, job.inputs, job.summary);
    Action action(session);
    compilation.run(action, collector);
  }
  if (!session.findings) {
    collector.summarize(job.summary);
    job.summary.markFailed("Clang could not parse it");
  }
  return std::move(session.findings).value_or(std::vector<Finding>());
}

} // namespace warplint
