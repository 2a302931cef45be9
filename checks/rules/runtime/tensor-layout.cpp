#include "engine/decide/runtime/TensorLayouts.h"
#include "rules/HostFaults.h"
#include "rules/OnePerCause.h"

namespace warplint {
namespace {

std::string nameOfTensor(const Reporter &reporter, const TensorArgument &tensor) {
  return reporter.nameOf(tensor.storage, "a tensor");
}

Diagnostic reportLayout(Reporter &reporter, SiteId site, const Violated<LayoutFault> &found) {
  const auto &[kind, launch, tensor, sibling, access] = found.witness;
  const bool isView = kind == LayoutFault::NotDense;
  Diagnostic finding = reporter.report(
      found.provenance, site,
      isView ? "kernel '{0}' indexes a strided view of {1} as if it were contiguous"
             : "kernel '{0}' indexes {1} as if it were contiguous, which nothing checks",
      launch->kernel, nameOfTensor(reporter, *tensor));
  finding.note(isView ? tensor->viewedAt : 0, "the view is made here")
      .note(launch->site, "the kernel is launched here")
      .callChain(*launch)
      .note(access, "it indexes the elements here, with no strides");
  if (!isView)
    finding.note(sibling->takenAt, "the layout of {0} is seen to",
                 nameOfTensor(reporter, *sibling));
  return finding.note(site, "call '.contiguous()' on it and keep the result, or pass its strides");
}

void reportType(Reporter &reporter, SiteId site, const Violated<LayoutFault> &found) {
  const Launch &launch = *found.witness.launch;
  const TensorArgument &tensor = *found.witness.tensor;
  reporter
      .report(found.provenance, site, "kernel '{0}' reads {1} as {2}, but its type is {3}",
              launch.kernel, nameOfTensor(reporter, tensor), tensor.readAs->name, tensor.held->name)
      .note(launch.site, "the kernel is launched here")
      .callChain(launch)
      .note(site, "convert it with '.to()', or dispatch on its type; 'data_ptr<T>()' checks that");
}

void checkTensorLayouts(const Trace &trace, Reporter &reporter) {
  FileHabit habit(trace, reporter);
  reportHostFaults(
      trace, reporter,
      [&](const Walk &walk) { return decideLayouts(trace, walk, reporter.solver); },
      [&](SiteId site, const Violated<LayoutFault> &found) {
        const auto report = [&] { return reportLayout(reporter, site, found); };
        if (found.witness.kind == LayoutFault::OtherType)
          reportType(reporter, site, found);
        else if (found.witness.kind == LayoutFault::NotDense)
          report();
        else
          habit.add(site, found.provenance,
                    "nothing checks the layout of " +
                        nameOfTensor(reporter, *found.witness.tensor) + " either",
                    report);
      });
}

const RegisterCheck registration(
    {"cuda-tensor-layout", "runtime",
     "A tensor that a kernel reads in another layout, or as another type", checkTensorLayouts});

} // namespace
} // namespace warplint
