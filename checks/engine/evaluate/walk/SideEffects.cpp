#include "engine/evaluate/walk/SideEffects.h"

namespace warplint {

using namespace clang;

namespace {

using Classes = llvm::SmallSetVector<const CXXRecordDecl *, 8>;

void addClasses(Classes &classes, ArrayRef<TemplateArgument> arguments) {
  for (const TemplateArgument &argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack)
      addClasses(classes, argument.getPackAsArray());
    else if (argument.getKind() == TemplateArgument::Type)
      if (const CXXRecordDecl *record =
              definedClass(QualType(argument.getAsType()->getBaseElementTypeUnsafe(), 0)))
        classes.insert(record);
  }
}

bool isOwnMember(const Expr &place) {
  const auto *member = dyn_cast<MemberExpr>(place.IgnoreParens());
  return member != nullptr && isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()) &&
         !member->getMemberDecl()->getType()->isReferenceType();
}

} // namespace

void SideEffects::add(const Stmt *code) {
  llvm::SmallDenseMap<const DeclRefExpr *, bool, 16> readsPointer;
  forEachPart(code, [&](const Stmt &part) {
    if (const auto *read = dyn_cast<ImplicitCastExpr>(&part);
        read != nullptr && read->getCastKind() == CK_LValueToRValue)
      readsPointer[baseVariable(read->getSubExpr())] = !read->getType()->isArithmeticType();
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    if (const auto *variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr) {
      const auto read = readsPointer.find(name);
      if (read == readsPointer.end() && !variable->getType().isConstQualified())
        changed.insert(variable);
      else if (read == readsPointer.end() || read->second)
        followed.insert(variable);
    }
    if (const Expr *target = assignedPlace(part); target != nullptr && !isOwnMember(*target)) {
      const DeclRefExpr *base = baseVariable(target);
      writesThroughPointers |= base == nullptr || base->getDecl()->getType()->isReferenceType();
    }
  });
}

const SideEffects &SideEffectIndex::of(const FunctionDecl &function) {
  const auto [entry, isNew] = sideEffects.try_emplace(&function);
  SideEffects &effects = entry->second;
  if (!isNew)
    return effects;
  // A library's body is not parsed, so a template that only it calls is not instantiated.
  const FunctionDecl *definition = nullptr;
  if (!function.hasBody(definition) && !asWritten(function).hasBody(definition)) {
    effects.runsUnseenCode = function.isUserProvided();
    return effects;
  }
  for (const FunctionDecl *reached : program.reachedFrom(*definition)) {
    effects.add(reached->getBody());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(reached))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        effects.add(initializer->getInit());
    forEachPart(reached->getBody(), [&](const Stmt &part) {
      const auto *call = dyn_cast<CallExpr>(&part);
      if (call == nullptr || call->isTypeDependent())
        return;
      const FunctionDecl *callee = call->getDirectCallee();
      effects.runsUnseenCode |=
          callee == nullptr || (!program.isLibrary(*callee) && !callee->isTrivial() &&
                                (!callee->hasBody() || callee->isVirtualAsWritten()));
    });
  }
  return effects;
}

ArrayRef<const FunctionDecl *> SideEffectIndex::specialMembersUnder(const NamedDecl &library) {
  const auto [entry, isNew] = specialMembers.try_emplace(&library);
  if (!isNew)
    return entry->second;
  Classes classes;
  if (const auto *record = dyn_cast<CXXRecordDecl>(&library))
    classes.insert(record);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&library))
    classes.insert(method->getParent());
  if (const auto *function = dyn_cast<FunctionDecl>(&library))
    if (const TemplateArgumentList *arguments = function->getTemplateSpecializationArgs())
      addClasses(classes, arguments->asArray());
  for (size_t index = 0; index < classes.size(); ++index) {
    const CXXRecordDecl &record = *classes[index];
    if (program.isLibrary(record)) {
      if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
        addClasses(classes, instance->getTemplateArgs().asArray());
      continue;
    }
    for (const FieldDecl *field : record.fields())
      addClasses(classes, TemplateArgument(field->getType()));
    for (const CXXBaseSpecifier &base : record.bases())
      addClasses(classes, TemplateArgument(base.getType()));
    for (const CXXMethodDecl *method : record.methods())
      if (method->isUserProvided() && (isa<CXXConstructorDecl, CXXDestructorDecl>(method) ||
                                       method->getOverloadedOperator() == OO_Equal))
        entry->second.push_back(method);
  }
  return entry->second;
}

} // namespace warplint
