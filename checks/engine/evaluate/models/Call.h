// A call into a library, with its arguments evaluated, as the models see it.
#pragma once

#include "engine/evaluate/machine/Machine.h"

namespace warplint {

struct Argument {
  /// The value of a scalar; the address of a reference or of an object passed by value.
  Term value;
  bool isAddress = false;
  /// The type of the value, or of what a reference refers to.
  const TypeInfo *type = nullptr;
  /// For a pointer, what it pointed to before any cast to `void *`.
  const TypeInfo *pointee = nullptr;
  /// The callee may write through it.
  bool isWritable = false;
  SiteId site = 0;
  /// If it has `sizeof` of a pointer variable: that pointer's type, and what it points to.
  const TypeInfo *measuredPointer = nullptr;
  const TypeInfo *measuredPointee = nullptr;
  /// A constant expression with no `sizeof` in it.
  bool isPlainNumber = false;
};

enum class Library : uint8_t { C, Standard, Cuda, Thrust, Cub, Groups };

struct Call {
  Library library = Library::C;
  std::string name;
  /// The class of a member function.
  std::string owner;
  const TypeInfo *ownerType = nullptr;
  /// The class's first type argument.
  const TypeInfo *element = nullptr;
  bool isConstructor = false;
  bool isMove = false;
  StatusKind status = StatusKind::None;

  /// The object of a member function.
  std::optional<Argument> self;
  llvm::SmallVector<Argument, 4> arguments;

  const TypeInfo *resultType = nullptr;
  bool returnsReference = false;
  /// Where a result of class type goes.
  Term resultSlot;
  SiteId site = 0;
};

/// An argument's value, read from memory if it was passed by reference.
Term scalarOf(Machine &machine, const Argument &argument);
/// What the call returns when nothing is known about that.
Term unknownResult(Machine &machine, const Call &call, Traits origin = trait::unknown);
/// Returns `value` in the way that the call does: converted, or through a reference.
Term resultOf(Machine &machine, const Call &call, Term value);

/// Each model carries out the call and gives its result, or no term if the call is not its own.
Term callContainer(Machine &machine, const Call &call);
Term callCommon(Machine &machine, const Call &call);
Term callSynchronization(Machine &machine, const Call &call);
/// These take any call.
Term callHostLibrary(Machine &machine, const Call &call);
Term callDeviceLibrary(Machine &machine, const Call &call);
/// A function of the program whose body is out of sight.
Term callUnseen(Machine &machine, const Call &call);

/// Whether a library function is simple enough to be walked, so that the parser must keep its body.
bool isWalkedLibraryFunction(llvm::StringRef owner, llvm::StringRef name);

} // namespace warplint
