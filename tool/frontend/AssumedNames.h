// Supplies a name of warplint_assumed.h when a lookup has found nothing. Unlike an include, that
// leaves a program free to declare the name itself.
#pragma once

#include <clang/Sema/ExternalSemaSource.h>

namespace warplint {

class AssumedNames : public clang::ExternalSemaSource {
public:
  bool LookupUnqualified(clang::LookupResult &result, clang::Scope *scope) override;

private:
  const clang::DeclContext *assumed = nullptr;
};

} // namespace warplint
