// nvcc only warns of a `__shared__` object with a constructor. In a template Clang would drop the
// whole instance for it, so there the object passes as `__device__` until the instance is made.
#pragma once

#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

namespace warplint {

class SharedObjects : public clang::TemplateInstantiationCallback {
public:
  using Step = clang::Sema::CodeSynthesisContext;

  void initialize(const clang::Sema & /*sema*/) override {}
  void finalize(const clang::Sema & /*sema*/) override {}
  void atTemplateBegin(const clang::Sema &sema, const Step &step) override;
  void atTemplateEnd(const clang::Sema &sema, const Step &step) override;

private:
  /// An instance's variable has the place of its pattern's.
  llvm::DenseSet<clang::SourceLocation> disguised;
};

} // namespace warplint
