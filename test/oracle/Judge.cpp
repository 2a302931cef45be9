// Holds the evaluator to one rule: a value equals the native one or is opaque.
//
// Usage: oracle_judge PROGRAMS.cu FOLDER-OF-PRELUDE < what native.cpp printed
#include "engine/evaluate/walk/Evaluate.h"
#include "engine/symbolic/Assignment.h"
#include "engine/symbolic/Rewrite.h"
#include "frontend/Parse.h"

#include <llvm/Support/FormatVariadic.h>

#include <iostream>
#include <set>
#include <sstream>

namespace warplint {
namespace {

/// No generated loop is longer.
constexpr Wide longestLoop = 130;

/// One native call of a program, or one thread of a kernel.
struct Run {
  std::string program;
  std::array<int64_t, 2> inputs{};
  int64_t block = 0;
  std::array<int64_t, 3> thread{};
  struct Line {
    bool isInLoop = false;
    std::set<int64_t> values;
  };
  std::map<unsigned, Line> lines;
};

std::vector<Run> readRuns(std::istream &text) {
  std::vector<Run> runs;
  for (std::string line; std::getline(text, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "run") {
      Run &run = runs.emplace_back();
      words >> run.program >> run.inputs[0] >> run.inputs[1] >> run.block >> run.thread[0] >>
          run.thread[1];
      continue;
    }
    unsigned number = 0;
    words >> number;
    runs.back().lines[number] = {kind == "each", {std::istream_iterator<int64_t>(words), {}}};
  }
  return runs;
}

/// What the evaluator allows a line to show, in one of its events and iterations.
struct Belief {
  bool isSure = false;
  std::optional<Wide> value;
  Range range;

  bool admits(Wide native) const {
    return value ? value == native : range.contains({native, native});
  }
};

bool isOutOfSight(const Reason &gap) { return gap.kind == Reason::Opaque; }

class Judge {
public:
  explicit Judge(const Trace &trace) : trace(trace) {}

  uint64_t exact = 0;
  uint64_t opaque = 0;
  uint64_t wrong = 0;

  void compare(const Walk &walk, const Run &run) {
    std::map<unsigned, std::vector<const Access *>> shows;
    for (const auto &[line, seen] : run.lines)
      shows[line];
    std::vector<Term> terms;
    for (const Access &access : walk.all<Access>()) {
      if (access.writes() && trace.objects[access.object].name == "shown") {
        shows[trace.sites[access.site].location.line].push_back(&access);
        terms.insert(terms.end(), {access.value, access.condition});
      }
    }
    const Assignment inputs = inputsOf(walk, run, terms);
    if (llvm::any_of(trace.deadEnds, [&](Term end) { return inputs.holds(end); }))
      return;
    for (const auto &[line, events] : shows) {
      const auto native = run.lines.find(line);
      if (isPassedOver(walk, line)) {
        opaque += native != run.lines.end() ? 1 : 0;
        continue;
      }
      const std::string fault =
          faultIn(beliefsOf(events, inputs),
                  native != run.lines.end() ? native->second : Run::Line(), walk);
      if (fault.empty())
        continue;
      ++wrong;
      std::cout << llvm::formatv("wrong {0} {1} with a = {2} and b = {3}, {4}\n", run.program, line,
                                 run.inputs[0], run.inputs[1], fault)
                       .str();
    }
  }

private:
  /// The walk says that it has not seen every way to the line.
  bool isPassedOver(const Walk &walk, unsigned line) const {
    return llvm::any_of(walk.gaps, [&](const Reason &gap) {
      const Location &place = trace.sites[gap.site].location;
      return isOutOfSight(gap) && place.line < line && line < place.endLine;
    });
  }

  Assignment inputsOf(const Walk &walk, const Run &run, llvm::ArrayRef<Term> terms) const {
    Assignment inputs;
    if (!walk.isDevice()) {
      for (const Term input : variablesOf(terms, trait::input))
        if (const std::string &name = trace.terms.nameOf(input); name == "a" || name == "b")
          inputs.set(input, run.inputs[name == "a" ? 0 : 1]);
      return inputs;
    }
    for (const auto &[parameter, value] : llvm::zip(walk.parameters, run.inputs))
      inputs.set(parameter.parameter, value);
    constexpr Extent block{8, 2, 1};
    constexpr Extent grid{3, 1, 1};
    for (size_t axis = 0; axis < 3; ++axis) {
      inputs.set(walk.threads.threadIdx[axis], run.thread[axis]);
      inputs.set(walk.threads.blockIdx[axis], axis == 0 ? run.block : 0);
      inputs.set(walk.threads.blockDim[axis], block[axis]);
      inputs.set(walk.threads.gridDim[axis], grid[axis]);
    }
    return inputs;
  }

  static std::vector<Belief> beliefsOf(llvm::ArrayRef<const Access *> events, Assignment values) {
    std::vector<Belief> beliefs;
    for (const Access *event : events) {
      const std::vector<Term> iterations =
          variablesOf({event->value, event->condition}, trait::iteration);
      Wide last = 0;
      for (const Term iteration : iterations)
        last = std::max(last, std::min(iteration->range.high, longestLoop));
      for (Wide count = 0; count <= last; ++count) {
        for (const Term iteration : iterations)
          values.set(iteration, std::min(count, iteration->range.high));
        if (const std::optional<Wide> reached = values.evaluate(event->condition); reached != 0)
          beliefs.push_back({reached == 1, values.evaluate(event->value), event->value->range});
      }
    }
    return beliefs;
  }

  /// Empty if there is none.
  std::string faultIn(llvm::ArrayRef<Belief> beliefs, const Run::Line &native, const Walk &walk) {
    bool isExact = true;
    for (const int64_t value : native.values) {
      if (llvm::none_of(beliefs, [&](const Belief &belief) { return belief.admits(value); }))
        return llvm::formatv("the value is {0}, but {1}", value, describe(beliefs));
      const auto isIt = [&](const Belief &belief) { return belief.value == value; };
      isExact &= native.isInLoop ? llvm::any_of(beliefs, isIt) : llvm::all_of(beliefs, isIt);
    }
    // Which iterations a thread reaches is left to the simulation, and the code after a call that
    // may throw is taken to run.
    const bool knowsPaths = !walk.isDevice() && llvm::none_of(walk.gaps, isOutOfSight);
    if (knowsPaths || (!native.isInLoop && !native.values.empty())) {
      for (const Belief &belief : beliefs) {
        const auto isShown = [&](int64_t value) { return belief.admits(value); };
        if (belief.isSure && llvm::none_of(native.values, isShown))
          return describe(belief) + ", which it never does";
      }
    }
    if (!native.values.empty())
      ++(isExact ? exact : opaque);
    return {};
  }

  static std::string describe(llvm::ArrayRef<Belief> beliefs) {
    if (beliefs.empty())
      return "the line is taken to be unreachable";
    const Belief &first = beliefs.front();
    return "the line is taken to show " +
           (first.value ? toString(*first.value)
                        : toString(first.range.low) + " to " + toString(first.range.high));
  }

  const Trace &trace;
};

int judge(const std::string &path, const std::string &preludeFolder) {
  ProjectOptions options;
  options.paths = {path};
  options.compilerFlags = {"-I" + preludeFolder, "-std=c++17"};
  options.ignoresToolkit = true;
  Project project(options);
  if (llvm::Error error = project.load())
    throw std::runtime_error(toString(std::move(error)));
  const Unit &unit = project.units.front();
  FileSummary summary;
  Inputs inputs(false);
  std::vector<std::pair<std::string, std::string>> lookups;
  Trace trace;
  trace.architecture = unit.architectures.front();
  ir::Image image;
  parse({unit, trace.architecture, summary, inputs, lookups},
        [&](const ParsedFile &file) { lower(file, unit.path, {}, image); });
  if (summary.status != FileStatus::Complete)
    throw std::runtime_error(summary.reasons.front());
  evaluate(ir::Module::in(image.bytes()), Links(), {}, trace);

  std::multimap<std::string, const Walk *> walks;
  for (const Walk &walk : trace.walks)
    if (walk.isComplete)
      walks.emplace(walk.name, &walk);
  Judge judge(trace);
  for (const Run &run : readRuns(std::cin)) {
    const auto [first, last] = walks.equal_range(run.program);
    if (first == last)
      judge.opaque += run.lines.size();
    for (const auto &[name, walk] : std::ranges::subrange(first, last))
      if (!walk->isRepeat)
        judge.compare(*walk, run);
  }
  std::cout << "values " << judge.exact << ' ' << judge.opaque << ' ' << judge.wrong << '\n';
  return 0;
}

} // namespace
} // namespace warplint

int main(int argc, char **argv) {
  try {
    return argc == 3 ? warplint::judge(argv[1], argv[2]) : 2;
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
