#include "frontend/Parse.h"

#include "finding/Stopwatch.h"
#include "frontend/Preamble.h"
#include "frontend/Preprocessing.h"
#include "frontend/Supervisor.h"
#include "frontend/Templates.h"
#include "project/Files.h"
#include "project/Source.h"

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
  FileSummary &summary;
  llvm::function_ref<void(const ParsedFile &)> use;
  /// An editor's file that only instantiates its headers' templates has no place for a finding.
  bool mayShowFindings = true;
  std::vector<Decl *> declarations;
  bool hasEnded = false;
  /// It may be given up for a newer architecture, and has been.
  bool isArchitectureOpen = false;
  bool needsHopper = false;
};

/// The toolkit and Clang keep clusters and bulk copies from older architectures.
bool lacksHopper(const ErrorCollector::Error &error) {
  return llvm::any_of(
      std::array{"'cluster_dims'", "'__cluster", "cp_async_bulk_", "fence_proxy_async"},
      [&](StringRef name) { return StringRef(error.message).contains(name); });
}

class Consumer : public Supervisor {
public:
  explicit Consumer(Session &session) : Supervisor(session.collector), session(session) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function != nullptr && isGuessing)
        guessed.push_back(function);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    isGuessing = true;
    for (const std::string &instance : instantiateUnusedTemplates(*sema, collector))
      session.summary.remarks.push_back("'" + instance +
                                        "' was analysed with guessed template arguments");
    session.needsHopper = session.isArchitectureOpen && llvm::any_of(collector.errors, lacksHopper);
    if (session.needsHopper)
      return;
    std::vector<ParsedFile::Misuse> misuses;
    for (const ErrorCollector::Error &error : collector.errors) {
      const bool isOwn = error.declaration.isValid() &&
                         !sema->getSourceManager().isInSystemHeader(error.declaration);
      if (error.misuse)
        misuses.push_back(
            {*error.misuse, error.place, isOwn ? error.declaration : SourceLocation()});
    }
    collector.summarize(session.summary);
    llvm::append_range(session.declarations, ownDeclarations(context));
    if (!session.mayShowFindings)
      session.declarations.clear();
    session.use({context, sema->getPreprocessor(), session.declarations, collector.places(),
                 guessed, misuses});
    session.hasEnded = true;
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
    auto consumer = std::make_unique<Consumer>(session);
    supervisor = consumer.get();
    return consumer;
  }

  void ExecuteAction() override {
    session.declarations = session.preamble.loadDeclarations(getCompilerInstance(), *supervisor);
    ASTFrontendAction::ExecuteAction();
  }

private:
  Session &session;
  Consumer *supervisor = nullptr;
};

/// False if nothing was used, since the file needs a newer architecture.
bool parseFor(const ParseJob &job, const Architecture &architecture,
              llvm::function_ref<void(const ParsedFile &)> use) {
  const Stopwatch stopwatch(job.summary, "parse");
  ErrorCollector collector;
  Compilation compilation(job.unit, architecture, job.inputs, collector);
  llvm::append_range(job.lookups, compilation.inferred.lookups);
  for (const std::filesystem::path &folder : compilation.inferred.folders)
    job.summary.flags.push_back("-idirafter" + folder.native());
  Preamble preamble;
  Session session{compilation, preamble, collector, job.summary, use, !job.isForEditor};
  session.isArchitectureOpen = architecture.compiledFor.empty() && !job.unit.isPlainCxx;
  if (compilation.invocation) {
    if (job.store != nullptr)
      preamble.prepare(compilation, *job.store, job.inputs, job.summary);
    Action action(session);
    compilation.run(action, collector);
  }
  if (!session.hasEnded && !session.needsHopper) {
    collector.summarize(job.summary);
    job.summary.markFailed("Clang could not parse it");
  }
  return !session.needsHopper;
}

} // namespace

void parse(const ParseJob &job, llvm::function_ref<void(const ParsedFile &)> use) {
  FileSummary unparsed = job.summary;
  if (parseFor(job, job.architecture, use))
    return;
  const Architecture hopper{.number = 90, .suffix = "a", .compiledFor = {90}};
  unparsed.seconds = job.summary.seconds;
  job.summary = std::move(unparsed);
  job.summary.arch = hopper.name();
  job.summary.remarks.push_back("parsed for " + hopper.name() +
                                ", as its code needs; --arch chooses others");
  parseFor(job, hopper, use);
}

} // namespace warplint
