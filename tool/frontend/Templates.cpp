#include "frontend/Templates.h"

#include "project/Files.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/Template.h>
#include <clang/Sema/TemplateDeduction.h>

namespace warplint {
namespace {

using namespace clang;

/// A warp: valid as a block size and as the side of a tile.
constexpr int typicalCount = 32;

class Guesser {
public:
  Guesser(Sema &sema, ErrorCollector &collector)
      : sema(sema), context(sema.Context), sources(sema.getSourceManager()), collector(collector) {}

  std::vector<std::string> made;

  void run() {
    collect(*context.getTranslationUnitDecl());
    // Later templates call earlier ones, and give them better arguments than a guess.
    for (TemplateDecl *candidate : llvm::reverse(candidates))
      if (isUnused(*candidate))
        for (const QualType element : {context.FloatTy, context.IntTy})
          if (instantiate(*candidate, element))
            break;
  }

private:
  void collect(const DeclContext &scope) {
    for (Decl *declaration : scope.noload_decls()) {
      if (declaration->isInvalidDecl() ||
          !sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation())))
        continue;
      if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
        collect(*cast<DeclContext>(declaration));
      auto *function = dyn_cast<FunctionTemplateDecl>(declaration);
      auto *record = dyn_cast<ClassTemplateDecl>(declaration);
      const bool isDefinition = (function != nullptr && function->isThisDeclarationADefinition() &&
                                 !function->isCXXClassMember()) ||
                                (record != nullptr && record->isThisDeclarationADefinition());
      if (isDefinition && isWorthAGuess(*cast<TemplateDecl>(declaration)))
        candidates.push_back(cast<TemplateDecl>(declaration));
    }
  }

  bool isWorthAGuess(const TemplateDecl &pattern) const {
    if (pattern.getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
      return true;
    const StringRef text = Lexer::getSourceText(sources.getExpansionRange(pattern.getSourceRange()),
                                                sources, context.getLangOpts());
    return text.contains("<<<") || cudaUseIn(text) == CudaUse::HostApi;
  }

  static bool isUnused(const TemplateDecl &pattern) {
    if (const auto *record = dyn_cast<ClassTemplateDecl>(&pattern))
      return record->specializations().empty();
    return llvm::none_of(
        cast<FunctionTemplateDecl>(pattern).specializations(),
        [](const FunctionDecl *one) { return one->hasBody() && !one->isInvalidDecl(); });
  }

  /// Stops at the first parameter with a default. False for one that cannot be guessed.
  bool guessArguments(const TemplateDecl &pattern, QualType element,
                      TemplateArgumentListInfo &list) {
    const SourceLocation place = pattern.getLocation();
    for (const NamedDecl *parameter : *pattern.getTemplateParameters()) {
      const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter);
      const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
      if (parameter->isParameterPack() || (type != nullptr && type->hasDefaultArgument()) ||
          (value != nullptr && value->hasDefaultArgument()))
        break;
      if (type != nullptr) {
        const StringRef name = type->getName();
        const bool isIndex =
            name.contains_insensitive("index") || name.contains_insensitive("idx") ||
            name.contains_insensitive("size") || name.contains_insensitive("offset");
        list.addArgument(sema.getTrivialTemplateArgumentLoc(
            TemplateArgument(isIndex ? context.IntTy : element), {}, place));
      } else if (value != nullptr && value->getType()->isIntegralOrEnumerationType() &&
                 !value->getType()->isDependentType()) {
        const QualType kind = value->getType();
        const int number = kind->isBooleanType() || kind->isEnumeralType() ? 0 : typicalCount;
        list.addArgument(sema.getTrivialTemplateArgumentLoc(
            TemplateArgument(context, context.MakeIntValue(number, kind), kind), kind, place));
      } else {
        return false;
      }
    }
    return true;
  }

  NamedDecl *instantiateFunction(FunctionTemplateDecl &pattern,
                                 TemplateArgumentListInfo &arguments) {
    sema::TemplateDeductionInfo deduction(pattern.getLocation());
    FunctionDecl *function = nullptr;
    if (sema.DeduceTemplateArguments(&pattern, &arguments, function, deduction) !=
        TemplateDeductionResult::Success)
      return nullptr;
    sema.InstantiateFunctionDefinition(pattern.getLocation(), function, true);
    return function;
  }

  NamedDecl *instantiateClass(ClassTemplateDecl &pattern, TemplateArgumentListInfo &arguments) {
    const SourceLocation place = pattern.getLocation();
    const QualType type = sema.CheckTemplateIdType(
        ElaboratedTypeKeyword::None, TemplateName(&pattern), place, arguments, nullptr, false);
    if (type.isNull() || !sema.isCompleteType(place, type))
      return nullptr;
    CXXRecordDecl *record = type->getAsCXXRecordDecl();
    for (CXXMethodDecl *method : llvm::to_vector(record->methods()))
      if (!method->isImplicit() && !method->isDeleted())
        sema.MarkFunctionReferenced(place, method);
    return record;
  }

  bool instantiate(TemplateDecl &pattern, QualType element) {
    TemplateArgumentListInfo arguments(pattern.getLocation(), pattern.getLocation());
    if (!guessArguments(pattern, element, arguments))
      return false;
    const size_t errorsBefore = collector.errors.size();
    auto *function = dyn_cast<FunctionTemplateDecl>(&pattern);
    NamedDecl *instance = function != nullptr
                              ? instantiateFunction(*function, arguments)
                              : instantiateClass(cast<ClassTemplateDecl>(pattern), arguments);
    sema.PerformPendingInstantiations();
    const bool isSound = instance != nullptr && collector.errors.size() == errorsBefore;
    // The errors of a wrong guess are not the file's.
    discardBroken(llvm::ArrayRef(collector.errors).drop_front(errorsBefore), instance);
    collector.errors.resize(errorsBefore);
    if (isSound) {
      llvm::raw_string_ostream name(made.emplace_back());
      instance->getNameForDiagnostic(name, context.getPrintingPolicy(), false);
    }
    return isSound;
  }

  static void discardBroken(llvm::ArrayRef<ErrorCollector::Error> errors, NamedDecl *instance) {
    if (errors.empty() || instance == nullptr)
      return;
    instance->setInvalidDecl();
    if (const auto *record = dyn_cast<CXXRecordDecl>(instance))
      for (CXXMethodDecl *method : record->methods())
        method->setInvalidDecl();
  }

  Sema &sema;
  ASTContext &context;
  const SourceManager &sources;
  ErrorCollector &collector;
  std::vector<TemplateDecl *> candidates;
};

} // namespace

std::vector<std::string> instantiateUnusedTemplates(Sema &sema, ErrorCollector &collector) {
  // Clang has let go of the outermost scope, but declares built-ins there when it first needs them.
  sema.TUScope = sema.getCurScope();
  Guesser guesser(sema, collector);
  guesser.run();
  return std::move(guesser.made);
}

} // namespace warplint
