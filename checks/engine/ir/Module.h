// What is kept of a file once Clang's tree is gone: its types, variables and functions. Each
// module has its own copy of what it takes from headers.
#pragma once

#include "cuda/Api.h"
#include "cuda/Callee.h"
#include "engine/ir/Image.h"
#include "engine/symbolic/Scalar.h"

namespace warplint::ir {

struct Block;
struct Constant;
struct Expression;
struct Function;
struct Module;
struct Return;
struct Statement;
struct Type;

/// A stretch of source, as the trace's `Site` describes it.
struct Site {
  Ref<Module> module;
  Text file;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t endLine = 0;
  uint32_t endColumn = 0;
  Text text;
  Text macro;
  Text macroFile;
  uint32_t macroLine = 0;
  bool isInLibrary = false;
};

struct Base {
  Ref<Type> type;
  bool isVirtual = false;
  int64_t offset = 0;
};

struct Field {
  Text name;
  Ref<Type> type;
  bool isBitField = false;
  int64_t offset = 0;
};

struct Overrider {
  Ref<Function> method;
  Ref<Function> overrider;
  /// Stands for the two in fingerprints, which would else tie a constructor to every method.
  Text symbols;
};

/// One for all types that differ only in qualifiers.
struct Type {
  /// Zero for void, and for types whose size is not known.
  int64_t size = 0;
  int64_t alignment = 1;
  std::optional<ScalarType> scalar;
  /// Tells it in other modules, where that can matter: thrown, caught, or with a vtable.
  Text identity;
  /// For an array of a known length.
  Ref<Type> element;
  int64_t length = 0;

  /// Or that of an enumeration.
  Text className;
  /// The template arguments that are integers, and the names of those that are classes.
  List<int64_t> numbers;
  List<Text> classArguments;
  List<Base> bases;
  /// Indirect ones too, where they lie in a whole object.
  List<Base> virtualBases;
  List<Field> fields;
  /// Only if the module constructs such an object.
  List<Overrider> overriders;
  Ref<Function> destructor;
  /// For a `std::unique_ptr` whose deleter is an empty class of the program's.
  Ref<Function> deleter;
  /// The constructors, destructors and assignments of the program's that ending it may run.
  Refs<Function> specialMembers;

  bool isReference : 1 = false;
  bool isPointer : 1 = false;
  bool hasErrors : 1 = false;
  /// A class whose definition parsed; and one whose members have places.
  bool isClass : 1 = false;
  bool hasLayout : 1 = false;
  bool isUnion : 1 = false;
  bool isDynamic : 1 = false;
  bool isPolymorphic : 1 = false;
  bool isLibrary : 1 = false;
  bool needsDestruction : 1 = false;
  /// A vector or an optional of plain values or tensors, which frees none of the pointers in it.
  bool holdsPlainValues : 1 = false;

  const Type &innermost() const { return element ? element->innermost() : *this; }
  bool isSameAs(const Type &other) const {
    return this == &other || (!identity.empty() && identity.view() == other.identity.view());
  }
};

struct Variable {
  Ref<Module> module;
  Text name;
  /// For a static one that other files can name.
  Text symbol;
  Ref<Type> type;
  Ref<Site> site;
  /// Null if it did not parse.
  Ref<Expression> initializer;
  /// The value of a `constexpr` local.
  Ref<Constant> folded;
  /// Where it is written to live; the host's if nothing is written.
  Space space = Space::Host;

  /// Too small to hold a pointer.
  bool isNumber : 1 = false;
  bool isConstant : 1 = false;
  bool isConstexpr : 1 = false;
  bool isBroken : 1 = false;
  bool isTriviallyCopyable : 1 = false;
  /// It is built where the function's result goes.
  bool isReturned : 1 = false;
  bool isStatic : 1 = false;
  bool isFileScope : 1 = false;
  bool isStaticLocal : 1 = false;
  bool isInitializedOnFirstUse : 1 = false;
  bool isDynamicShared : 1 = false;
  bool isDefined : 1 = false;
  bool isLibrary : 1 = false;
  bool isModified : 1 = false;
  bool isVisibleElsewhere : 1 = false;
  /// It is declared apart from its definition, as one that other files use is.
  bool isRedeclared : 1 = false;
};

/// What code may change, going by its syntax and leaving out what it calls.
struct Effects {
  /// Those that it names other than to read them.
  Refs<Variable> changed;
  /// Pointers that it reads, and may write through.
  Refs<Variable> followed;
  bool writesThroughPointers = false;
  bool callsIndirectly = false;
  /// It has a `delete` that runs a destructor, or a `new`.
  bool deletesObjects = false;
  bool makesObjects = false;
};

struct Capture {
  /// Null for `this`.
  Ref<Variable> variable;
  Ref<Type> type;
  int64_t offset = 0;
};

/// How a library can run the program's code through one of its parameters.
struct Callable {
  enum Kind : uint8_t { None, Named, Pointer, Wrapper, Closure, Functor };
  Kind kind = None;
  Refs<Function> operators;
};

struct Parameter {
  Ref<Variable> variable;
  /// Without its reference.
  Ref<Type> type;
  /// For a kernel's pointer.
  Ref<Type> pointee;
  /// The class that it is, or points or refers to, by name, and that class's size where it is
  /// complete.
  Text record;
  int64_t recordSize = 0;
  ParameterKind kind = ParameterKind::Other;
  Callable callable;
};

/// Builds a part of an object.
struct Initializer {
  Ref<Type> type;
  /// Null if nothing is stored.
  Ref<Expression> value;
  int64_t offset = 0;
  bool isMember = false;
  bool isVirtualBase = false;
  /// A default member initialiser, whose `this` is the object that is being built.
  bool isDefault = false;
};

struct Function {
  Ref<Module> module;
  Text name;
  /// With its scopes and its template arguments. Empty for a library's.
  Text fullName;
  /// The linker's name for it, where a link, a vtable or the probe needs one.
  Text symbol;
  /// The name under which the configuration describes it.
  Text describedAs;
  /// The plain structure that it takes as its only parameter, by name.
  Text closes;
  Ref<Site> site;
  /// The template that it was instantiated from, or itself.
  Ref<Function> written;

  List<Parameter> parameters;
  /// As declared, and without a reference.
  Ref<Type> result;
  Ref<Type> resultValue;
  StatusKind status = StatusKind::None;
  /// For a member: its class, that class's name and the type argument that says what it holds.
  /// In a library, the last is else the function's own first.
  Ref<Type> owner;
  Text ownerName;
  Ref<Type> element;
  Ref<Constant> maxThreads;
  /// The extents of `__cluster_dims__`, as far as it gives them.
  std::array<Ref<Constant>, 3> cluster;

  CalleeTraits traits;
  Text libraryName;
  /// An index into the library table, counted from 1.
  uint32_t modelRow = 0;
  /// The constructors, destructors and assignments of the program's that a library's may run.
  Refs<Function> specialMembers;

  /// Null if no walk can enter it.
  Ref<Statement> body;
  Ref<Site> end;
  List<Initializer> initializers;
  List<Capture> captures;
  /// The first `return` that no branch holds, which is how it ends when all goes well.
  Ref<Return> usualReturn;
  Ref<Constant> usualResult;

  Effects effects;
  /// The functions that it calls or constructs with; and those that it names in any way.
  Refs<Function> called;
  Refs<Function> named;
  /// In nodes of the syntax tree.
  uint32_t size = 0;

  /// It is among its module's `functions`.
  bool isListed : 1 = false;
  bool isReferenced : 1 = false;
  bool isLibrary : 1 = false;
  /// Of a library with no models, and small. It is entered as the program's own functions are, so
  /// that what it does has its sites in the library, where findings are hidden.
  bool isSmallInLibrary : 1 = false;
  /// An error check or an accessor: no loop, and only calls to its like.
  bool isSmall : 1 = false;
  /// It has a definition here; and one that Clang has not skipped.
  bool isDefined : 1 = false;
  bool hasCode : 1 = false;
  bool isVisibleElsewhere : 1 = false;
  bool isInvalid : 1 = false;
  bool isTemplated : 1 = false;
  bool isGuessed : 1 = false;
  bool hasErrors : 1 = false;
  bool hasErrorsInBody : 1 = false;
  bool isKernel : 1 = false;
  bool isDeviceOnly : 1 = false;
  /// The parse is for the device, so it lacks the half of such a function that the host runs.
  bool differsOnHost : 1 = false;
  /// It launches a kernel, or calls a library that does or that is CUDA's.
  bool usesCuda : 1 = false;
  /// It hands a buffer that its file keeps to code out of sight.
  bool passesOnKeptPointer : 1 = false;
  bool isMain : 1 = false;
  bool isNoReturn : 1 = false;
  bool isNoInline : 1 = false;
  bool mayThrow : 1 = false;
  bool isConstexpr : 1 = false;
  bool isImplicit : 1 = false;
  bool isTrivial : 1 = false;
  bool isUserProvided : 1 = false;
  bool hasObject : 1 = false;
  bool isConst : 1 = false;
  bool isVirtual : 1 = false;
  bool isLambda : 1 = false;
  bool isConstructor : 1 = false;
  bool isMove : 1 = false;
  /// A destructor, or a deleter, which is one in all but name.
  bool tearsDown : 1 = false;
  bool isOperator : 1 = false;
  /// A member of a library's class that holds something callable, as `std::function` does.
  bool isOfWrapper : 1 = false;
};

/// A class whose destructor the file defines, with what its users can call.
struct Owner {
  Ref<Type> type;
  Refs<Function> constructors;
  Refs<Function> methods;
  /// What builds it if it declares no constructor.
  List<Initializer> defaults;
  bool declaresConstructor = false;
};

/// A function as it is written, to name the one that a finding is in.
struct Span {
  Text file;
  Text function;
  std::pair<uint32_t, uint32_t> begin;
  std::pair<uint32_t, uint32_t> end;
};

struct Misuse {
  uint8_t kind = 0;
  Ref<Site> site;
  Ref<Site> declaration;
};

/// A definition that other files can name. Linking finds it without touching the others' pages.
template <typename Item> struct Export {
  uint64_t symbolHash = 0;
  Ref<Item> item;
};

/// The first thing in an image.
struct Module {
  /// The linted file.
  Text path;
  /// The definitions that belong to the file, templates as instantiated, in the order of the
  /// source.
  Refs<Function> functions;
  /// Its kernels as they are written, so templates uninstantiated.
  Refs<Function> kernels;
  List<Owner> owners;
  /// Functions of any file that may clean up a plain structure whose pointers it uses.
  Refs<Function> closers;
  /// The variables that it defines for other files.
  Refs<Variable> variables;
  /// Those of its variables outside functions that have a destructor.
  Refs<Variable> destructibles;
  /// Of `functions` and then `variables`; see Fingerprints.h.
  List<uint64_t> fingerprints;
  /// Each sorted by its hashes.
  List<Export<Function>> exportedFunctions;
  List<Export<Variable>> exportedVariables;
  /// Those of `functions` that set a kernel's attribute, which holds for the whole program.
  Refs<Function> attributeSetters;
  /// What it uses of the program's and does not define.
  Refs<Function> wantedFunctions;
  Refs<Variable> wantedVariables;
  List<Span> spans;
  List<Misuse> misuses;
  Ref<Type> boolType;
  Ref<Type> pointerType;
  bool hasMain = false;

  static const Module &in(llvm::StringRef image) {
    return *reinterpret_cast<const Module *>(image.data());
  }
};

} // namespace warplint::ir
