// Library functions that mean the same on the host and on the device, and calls out of sight.
#include "engine/evaluate/models/Call.h"

#include "engine/symbolic/Pointers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>

#include <cmath>

namespace warplint {
namespace {

bool isRatio(Term value) { return value.isReal() && value[0].exists(); }

Term rounded(Term value, bool up) {
  if (!isRatio(value) || value[1]->range.high < 1 || value[0]->range.high < 0)
    return {};
  const Term whole = (up ? value[0] + (value[1] - 1) : value[0]) / value[1];
  return value.pool().ratio(value->type, whole, whole.like(1));
}

/// Sizes are sometimes computed as `pow(2, k)` or `sqrt(n)`; those that come out whole are kept.
Term foldedMath(llvm::StringRef name, llvm::ArrayRef<Term> values) {
  llvm::SmallVector<double, 2> numbers;
  for (const Term value : values) {
    const Term real = cast(value, {ScalarType::Real, 64});
    if (!isRatio(real) || !real[0].is(Op::Constant) || !real[1].is(Op::Constant))
      return {};
    numbers.push_back(static_cast<double>(real[0]->value) / static_cast<double>(real[1]->value));
  }
  const double result = llvm::StringSwitch<double>(name)
                            .Cases({"sqrt", "sqrtf"}, std::sqrt(numbers.front()))
                            .Cases({"log2", "log2f"}, std::log2(numbers.front()))
                            .Cases({"pow", "powf"}, std::pow(numbers.front(), numbers.back()))
                            .Default(NAN);
  if (!(std::abs(result) < 1e15) || std::trunc(result) != result)
    return {};
  return values.front().pool().constant(static_cast<int64_t>(result));
}

Term minOrMax(Op op, Term left, Term right, ScalarType type) {
  if (type.kind != ScalarType::Real)
    return binary(op, cast(left, type), cast(right, type));
  left = cast(left, type);
  right = cast(right, type);
  if (!isRatio(left) || !isRatio(right) || !left[1].equals(1) || !right[1].equals(1))
    return left.pool().derived(type, {left, right});
  return left.pool().ratio(type, binary(op, left[0], right[0]), left[1]);
}

Term arithmetic(llvm::StringRef name, llvm::ArrayRef<Term> values, ScalarType type) {
  static const llvm::StringSet<> minima{"min", "umin", "llmin", "ullmin", "fmin", "fminf"};
  static const llvm::StringSet<> maxima{"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"};
  const Term first = values.front();
  if (values.size() == 2 && (minima.contains(name) || maxima.contains(name)))
    return minOrMax(minima.contains(name) ? Op::Min : Op::Max, first, values[1], type);
  if (values.size() == 3 && name == "clamp")
    return minOrMax(Op::Min, minOrMax(Op::Max, first, values[1], type), values[2], type);
  if (values.size() == 2 && (name == "__mul24" || name == "__umul24"))
    return first * values[1];
  if ((name == "abs" || name == "labs" || name == "llabs") && !first.isReal())
    return binary(Op::Max, first, first.like(0) - first);
  if (name == "ceil" || name == "ceilf" || name == "floor" || name == "floorf")
    return first.isReal() ? rounded(first, name.starts_with("ceil")) : first;
  return foldedMath(name, values);
}

bool isArithmetic(llvm::StringRef name) {
  static const llvm::StringSet<> names{"min",   "umin",  "llmin", "ullmin", "fmin",    "fminf",
                                       "max",   "umax",  "llmax", "ullmax", "fmax",    "fmaxf",
                                       "clamp", "abs",   "labs",  "llabs",  "__mul24", "__umul24",
                                       "ceil",  "ceilf", "floor", "floorf", "sqrt",    "sqrtf",
                                       "log2",  "log2f", "pow",   "powf"};
  return names.contains(name);
}

Term memoryFunction(Machine &machine, const Call &call, llvm::StringRef name) {
  const Argument &to = call.arguments[0];
  const Argument &from = call.arguments[1];
  const Term size = toOffset(call.arguments[2].value);
  const TypeInfo *type = to.pointee;
  if (name != "memset" && type != nullptr && type->size > 0 && size.equals(type->size) &&
      !machine.isDevice()) {
    machine.copy({to.value, to.site}, {from.value, from.site}, *type);
    return to.value;
  }
  if (name != "memset") {
    machine.recordAccess({from.value, from.site}, Access::Read, size, true);
    if (from.pointee == nullptr || !from.pointee->scalar || from.pointee->scalar == pointerType)
      for (const Target &source : targetsOf(from.value))
        if (const Contents *contents = machine.state.find(source.object))
          for (const Cell &cell : llvm::to_vector(contents->cells))
            machine.escape(cell.value, call.site);
  }
  machine.recordAccess({to.value, to.site}, Access::Write, size, true);
  if (name == "memset" && from.value.equals(0))
    machine.fill(to.value, size, machine.terms.constant(0));
  else
    machine.forget(to.value, size, trait::data);
  return to.value;
}

} // namespace

Term scalarOf(Machine &machine, const Argument &argument) {
  if (!argument.isAddress || !argument.type->scalar)
    return argument.value;
  return machine.load({argument.value, argument.site}, *argument.type->scalar);
}

Term unknownResult(Machine &machine, const Call &call, Traits origin) {
  if (call.returnsReference)
    return machine.unknown(pointerType, origin);
  if (call.resultType->scalar)
    return machine.unknown(*call.resultType->scalar, origin);
  if (!call.resultSlot.exists())
    return machine.terms.constant(0);
  machine.forget(call.resultSlot, machine.terms.constant(call.resultType->size), origin);
  return call.resultSlot;
}

Term resultOf(Machine &machine, const Call &call, Term value) {
  if (!call.resultType->scalar)
    return unknownResult(machine, call);
  const ScalarType type = *call.resultType->scalar;
  value = type == pointerType ? machine.memory.asPointer(value) : cast(value, type);
  if (!call.returnsReference)
    return value;
  const Term temporary = machine.newVariable({}, *call.resultType, 0, Lifetime::Dynamic);
  machine.poke(temporary, value);
  return temporary;
}

Term callCommon(Machine &machine, const Call &call) {
  llvm::StringRef name = call.name;
  name.consume_front("__builtin_");
  if (call.self || call.arguments.empty())
    return {};
  const Argument &first = call.arguments.front();
  static const llvm::StringSet<> identities{
      "move", "forward", "as_const", "addressof", "__addressof", "launder", "move_if_noexcept"};
  if ((identities.contains(name) && call.arguments.size() == 1) || name == "expect" ||
      name == "assume_aligned")
    return first.value;
  if (name == "assume" || name == "__assume") {
    machine.exitThreads(!toBool(first.value), true, call.site);
    return first.value;
  }
  if ((name == "memcpy" || name == "memmove" || name == "memset") && call.arguments.size() == 3)
    return memoryFunction(machine, call, name);
  const bool isScalar =
      call.resultType->scalar &&
      llvm::all_of(call.arguments, [](const auto &one) { return one.type->scalar.has_value(); });
  if (!isScalar || !isArithmetic(name))
    return {};
  llvm::SmallVector<Term, 3> values;
  for (const Argument &argument : call.arguments)
    values.push_back(scalarOf(machine, argument));
  const ScalarType type = call.resultType->scalar.value_or(intType);
  const Term value = arithmetic(name, values, type);
  return resultOf(machine, call, value.exists() ? value : machine.terms.derived(type, values));
}

Term callUnseen(Machine &machine, const Call &call) {
  llvm::SmallVector<Argument, 4> all(call.arguments);
  if (call.self)
    all.push_back(*call.self);
  for (const Argument &argument : all)
    machine.escape(argument.value, call.site);
  for (const Argument &argument : all)
    if (argument.isWritable)
      machine.forgetReachable(argument.value);
  machine.runUnseenCode(call.site);
  return unknownResult(machine, call);
}

bool isWalkedLibraryFunction(llvm::StringRef owner, llvm::StringRef name) {
  static const llvm::StringSet<> classes{"dim3",
                                         "array",
                                         "pair",
                                         "initializer_list",
                                         "__normal_iterator",
                                         "numeric_limits",
                                         "integral_constant",
                                         "tuple",
                                         "_Tuple_impl",
                                         "_Head_base"};
  static const llvm::StringSet<> functions{"swap",  "exchange",  "__exchange", "distance",
                                           "begin", "end",       "size",       "data",
                                           "get",   "make_pair", "make_tuple", "tie"};
  if (!owner.empty())
    return classes.contains(owner) && name != "fill";
  const bool makesVector = name.starts_with("make_") && !name.empty() && llvm::isDigit(name.back());
  return functions.contains(name) || makesVector || name.starts_with("make_cuda");
}

} // namespace warplint
