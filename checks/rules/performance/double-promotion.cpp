#include "rules/Check.h"

namespace warplint {
namespace {

void checkDoublePromotion(const Trace &trace, Reporter &reporter) {
  for (const Walk &walk : trace.walks)
    for (const Promotion &promotion : walk.all<Promotion>())
      if (!reporter.hasReportedLine(promotion.site))
        reporter
            .report(Provenance{Harm::Cost}, promotion.site,
                    "this 'float' arithmetic is done in double precision")
            .note(promotion.literal, "{0} is a 'double'; give the constants an 'f' suffix",
                  reporter.quote(promotion.literal, "this constant"))
            .remedy(Remedy::FloatLiterals, promotion.site);
}

const RegisterCheck registration(
    {"cuda-double-promotion", "performance",
     "A double literal that takes float arithmetic into double precision", checkDoublePromotion});

} // namespace
} // namespace warplint
