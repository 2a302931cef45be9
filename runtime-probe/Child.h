// The work that touches the GPU. Each piece runs in a process of its own: this program, again.
#pragma once

#include "Process.h"
#include "finding/Finding.h"

namespace warplint::probe {

enum class Task : uint8_t {
  DescribeCard,
  ReferenceTable,
  TimePattern,
  /// The user's kernel: with buffers of their real sizes; with the accused buffer beside an
  /// unmapped
  /// page; or with room around that one too.
  Run,
  RunGuarded,
  RunPadded,
};

using Answers = std::map<std::string, std::string>;

/// The arguments that make this program carry a task out. `findings` has one finding.
std::vector<std::string> childCommand(Task task, const std::string &findings,
                                      const std::string &cubin, const std::string &symbol);
/// Throws an Obstacle if the child met one, or did not finish.
Answers answersOf(const Outcome &outcome);
/// The child's `main`, if the arguments are from childCommand().
std::optional<int> runAsChild(const std::vector<std::string> &arguments);

} // namespace warplint::probe
