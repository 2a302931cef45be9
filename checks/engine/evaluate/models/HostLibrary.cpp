// The C and C++ libraries, Thrust and CUB, as host code calls them.
#include "engine/evaluate/models/Call.h"

#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace warplint {
namespace {

/// A call that touches a buffer. Indices are of arguments; the size is the product of `factors`.
struct BufferUse {
  size_t buffer;
  Access::Kind kind;
  llvm::SmallVector<size_t, 2> factors;
};

const llvm::StringMap<llvm::SmallVector<BufferUse, 2>> &bufferUses() {
  static const llvm::StringMap<llvm::SmallVector<BufferUse, 2>> uses{
      {"fwrite", {{0, Access::Read, {1, 2}}}},
      {"fread", {{0, Access::Write, {1, 2}}}},
      {"memcmp", {{0, Access::Read, {2}}, {1, Access::Read, {2}}}},
      {"qsort", {{0, Access::Write, {1, 2}}}},
      {"write", {{1, Access::Read, {2}}}},
      {"read", {{1, Access::Write, {2}}}},
      {"puts", {{0, Access::Read, {}}}},
      {"fputs", {{0, Access::Read, {}}}},
      {"strlen", {{0, Access::Read, {}}}},
      {"MPI_Send", {{0, Access::Read, {}}}},
      {"MPI_Isend", {{0, Access::Read, {}}}},
      {"MPI_Ssend", {{0, Access::Read, {}}}},
      {"MPI_Sendrecv", {{0, Access::Read, {}}, {5, Access::Write, {}}}},
      {"MPI_Bcast", {{0, Access::Read, {}}}},
      {"MPI_Gather", {{0, Access::Read, {}}, {3, Access::Write, {}}}},
      {"MPI_Allgather", {{0, Access::Read, {}}, {3, Access::Write, {}}}},
      {"MPI_Scatter", {{0, Access::Read, {}}, {3, Access::Write, {}}}},
      {"MPI_Alltoall", {{0, Access::Read, {}}, {3, Access::Write, {}}}},
      {"MPI_Recv", {{0, Access::Write, {}}}},
      {"MPI_Irecv", {{0, Access::Write, {}}}},
      {"MPI_Reduce", {{0, Access::Read, {}}, {1, Access::Write, {}}}},
      {"MPI_Allreduce", {{0, Access::Read, {}}, {1, Access::Write, {}}}},
  };
  return uses;
}

void recordBufferUses(Machine &machine, const Call &call) {
  // A stream's read() and write() have no descriptor in front.
  const size_t shift = call.self ? 1 : 0;
  for (const BufferUse &use : bufferUses().lookup(call.name)) {
    if (use.buffer < shift || use.buffer - shift >= call.arguments.size())
      continue;
    Term size;
    for (const size_t factor : use.factors) {
      if (factor - shift >= call.arguments.size())
        return;
      const Term value = toOffset(call.arguments[factor - shift].value);
      size = size.exists() ? size * value : value;
    }
    const Argument &buffer = call.arguments[use.buffer - shift];
    Place place{buffer.value, buffer.site};
    place.isByMpi = call.name.starts_with("MPI_");
    machine.recordAccess(place, use.kind, size, true);
  }
}

Term pointerIn(Machine &machine, const Argument &iterator) {
  if (iterator.type->scalar)
    return iterator.type->scalar == pointerType ? scalarOf(machine, iterator) : Term();
  return iterator.type->leaf("._M_current") != nullptr ? machine.peek(iterator.value, pointerType)
                                                       : Term();
}

/// An algorithm of <algorithm> or <numeric> over a range that starts at its first argument.
bool runAlgorithm(Machine &machine, const Call &call) {
  static const llvm::StringSet<> readers{
      "accumulate",    "reduce",         "count",         "count_if",       "all_of",
      "any_of",        "none_of",        "find",          "find_if",        "equal",
      "mismatch",      "max_element",    "min_element",   "minmax_element", "is_sorted",
      "inner_product", "copy",           "copy_n",        "copy_if",        "transform",
      "partial_sum",   "inclusive_scan", "exclusive_scan"};
  static const llvm::StringSet<> writers{"fill", "fill_n",      "iota",    "generate", "generate_n",
                                         "sort", "stable_sort", "reverse", "shuffle"};
  const bool writes = writers.contains(call.name);
  if (call.library != Library::Standard || call.self || call.arguments.size() < 2 ||
      (!writes && !readers.contains(call.name)))
    return false;
  const Term first = pointerIn(machine, call.arguments[0]);
  if (!first.exists())
    return false;
  Term size;
  if (const Term last = pointerIn(machine, call.arguments[1]); last.exists())
    size = toOffset(last - first);
  else if (call.arguments[0].pointee != nullptr && call.arguments[1].type->scalar)
    size = toOffset(scalarOf(machine, call.arguments[1])) * call.arguments[0].pointee->size;
  machine.recordAccess({first, call.arguments[0].site}, writes ? Access::Write : Access::Read, size,
                       true);
  if (writes)
    machine.forget(first, size, trait::data);
  const llvm::StringRef name = call.name;
  const bool hasOutput = name.starts_with("copy") || name == "transform" || name.contains("_s");
  for (const Argument &other : llvm::drop_begin(call.arguments, 2)) {
    const Term second = pointerIn(machine, other);
    if (second.exists()) {
      machine.recordAccess({second, other.site}, hasOutput ? Access::Write : Access::Read,
                           name.starts_with("copy") ? size : Term(), true);
      if (hasOutput)
        machine.forget(second, {}, trait::data);
    } else if (!other.type->scalar) {
      machine.forgetReachable(other.value);
    }
  }
  return true;
}

Term heapFunction(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  if (name == "free" && call.arguments.size() == 1) {
    for (const Target &target : targetsOf(call.arguments[0].value))
      if (machine.trace.objects[target.object].space != Space::Host)
        machine.release(target, call.name, call.site);
    return call.arguments[0].value;
  }
  const bool multiplies = name == "calloc" && call.arguments.size() == 2;
  if (call.arguments.empty() || (name != "malloc" && name != "aligned_alloc" && !multiplies))
    return {};
  Object object;
  object.space = Space::Host;
  object.site = call.site;
  object.size = toOffset(call.arguments.back().value);
  if (multiplies)
    object.size = object.size * toOffset(call.arguments.front().value);
  return machine.terms.pointer(machine.memory.create(object, Lifetime::Dynamic, trait::data));
}

bool readsInput(Machine &machine, const Call &call) {
  static const llvm::StringSet<> parsers{"atoi",    "atol",     "atoll",  "strtol", "strtoul",
                                         "strtoll", "strtoull", "stoi",   "stol",   "stoul",
                                         "stoll",   "stoull",   "getenv", "getopt", "getopt_long",
                                         "scanf",   "fscanf",   "sscanf", "fread",  "operator>>"};
  static const llvm::StringSet<> comparisons{"strcmp", "strncmp", "strcasecmp", "strncasecmp"};
  if (parsers.contains(call.name))
    return true;
  return comparisons.contains(call.name) && llvm::any_of(call.arguments, [&](const auto &text) {
           return llvm::any_of(targetsOf(text.value), [&](const Target &target) {
             return (machine.memory.region(target.object).origin & trait::input) != 0;
           });
         });
}

/// C functions and streams use what they are given only while the call lasts.
bool onlyBorrows(const Call &call) {
  if (call.library == Library::Standard)
    return call.name == "operator<<" || call.name == "operator>>" || call.name == "operator==" ||
           call.name == "operator!=" || llvm::StringRef(call.owner).starts_with("basic_");
  static const llvm::StringSet<> keepers{"pthread_create", "realloc", "pthread_setspecific"};
  return call.library == Library::Cub ||
         (call.library == Library::C && !keepers.contains(call.name));
}

bool isOutputOnly(const Call &call) {
  return llvm::StringRef(call.name).ends_with("printf") && call.name.front() != 's';
}

/// The program does not survive using a file that failed to open.
void stopAtNullFile(Machine &machine, const Call &call) {
  if (call.library != Library::C || call.name == "fflush")
    return;
  for (const Argument &argument : call.arguments)
    if (argument.pointee != nullptr && argument.pointee->className == "_IO_FILE" &&
        !argument.isAddress && implies(machine.state.path, !toBool(argument.value)))
      machine.stop();
}

} // namespace

Term callHostLibrary(Machine &machine, const Call &call) {
  if (const Term result = heapFunction(machine, call); result.exists())
    return result;
  if (runAlgorithm(machine, call))
    return unknownResult(machine, call, trait::data);
  recordBufferUses(machine, call);
  stopAtNullFile(machine, call);

  const Traits origin = readsInput(machine, call) ? trait::input : trait::unknown;
  const bool borrows = onlyBorrows(call);
  llvm::SmallVector<Term, 4> values;
  for (const Argument &argument : call.arguments) {
    if (!argument.isAddress || !argument.isWritable)
      values.push_back(scalarOf(machine, argument));
    if (!borrows)
      machine.escape(argument.value, call.site);
    if (!argument.isWritable || isOutputOnly(call))
      continue;
    if (borrows)
      machine.forget(argument.value,
                     argument.isAddress ? machine.terms.constant(argument.type->size) : Term(),
                     origin);
    else
      machine.forgetReachable(argument.value);
  }
  if (call.self && call.self->isWritable)
    machine.forget(call.self->value, machine.terms.constant(call.self->type->size));
  // Thrust's algorithms wait for the device, and another thread may.
  if (call.library == Library::Thrust || call.name == "join" || call.name == "pthread_join")
    machine.record(Unseen(), call.site);
  const bool isMath =
      !values.empty() && llvm::all_of(values, [](Term one) { return one.isReal(); });
  if (isMath && call.resultType->scalar && !call.returnsReference && !call.self)
    return resultOf(machine, call, machine.terms.derived(*call.resultType->scalar, values));
  return unknownResult(machine, call, origin);
}

} // namespace warplint
