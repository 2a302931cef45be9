#include "frontend/AssumedNames.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Lookup.h>

namespace warplint {

using namespace clang;

bool AssumedNames::LookupUnqualified(LookupResult &result, Scope * /*scope*/) {
  if (result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
    return false;
  ASTContext &context = result.getSema().getASTContext();
  if (assumed == nullptr)
    assumed = context.getTranslationUnitDecl()
                  ->lookup(&context.Idents.get("__warplint_assumed"))
                  .find_first<NamespaceDecl>();
  if (assumed != nullptr)
    for (NamedDecl *found : assumed->lookup(result.getLookupName()))
      result.addDecl(found);
  return !result.empty();
}

} // namespace warplint
