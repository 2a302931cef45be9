// The expressions of the IR. Each gives the address of a place or the value of a scalar. An object
// is built in a slot that it is given, or in a new temporary, and its address is given.
#pragma once

#include "engine/ir/Module.h"

namespace warplint::ir {

enum class Form : uint8_t {
  Constant,
  Zero,
  Unknown,
  Broken,
  VariableAddress,
  FunctionAddress,
  Literal,
  This,
  Bound,
  Member,
  Subscript,
  Load,
  Drop,
  Convert,
  ToBase,
  ToDerived,
  Unary,
  Step,
  Assign,
  Copy,
  Sequence,
  Logical,
  Binary,
  Conditional,
  Call,
  Launch,
  Construct,
  Aggregate,
  InitializerList,
  Temporary,
  FullExpression,
  DefaultMember,
  BlockValue,
  New,
  Delete,
  Throw,
};

struct Expression {
  Form form = Form::Unknown;
  bool isPlace = false;
  /// The nodes of source that it stands for, which budgets count.
  uint16_t steps = 1;
  Ref<Type> type;
  /// Where a temporary that it makes is destroyed.
  Ref<Site> end;

  template <typename Node> const Node &as() const {
    assert(form == Node::ownForm);
    return static_cast<const Node &>(*this);
  }
};

template <Form Own> struct ExpressionOf : Expression {
  static constexpr Form ownForm = Own;
};

/// Memory that is read or written.
struct Place {
  Ref<Expression> address;
  Ref<Site> site;
  bool isVolatile = false;
  bool isPacked = false;
  bool isBitField = false;
  /// A local number, which no event mentions unless its address was handed out.
  bool isPlainVariable = false;
};

/// An expression whose value is not used. It has a site if that value could be a status.
struct Discarded {
  Ref<Expression> value;
  Ref<Site> site;
};

struct Argument {
  Ref<Expression> value;
  Ref<Type> type;
  Ref<Site> site;
  /// For a pointer, what it pointed to before any cast to `void *`.
  Ref<Type> pointee;
  /// If it has `sizeof` of a pointer variable: that pointer's type, and what it points to.
  Ref<Type> measuredPointer;
  Ref<Type> measuredPointee;
  Ref<Constant> folded;
  bool isAddress = false;
  bool isWritable = false;
  bool isStatus = false;
};

/// Arithmetic that a literal drags into `double`, on its way to a `float` or an integer.
struct Promotion {
  Ref<Site> site;
  Ref<Site> literal;
};

struct Constant : ExpressionOf<Form::Constant> {
  ScalarType scalar;
  bool mentionsSizeof = false;
  int64_t integer = 0;
  double real = 0;
};

struct Zero : ExpressionOf<Form::Zero> {
  bool isEmptyClass = false;
};

/// What is not followed, after its operands have been evaluated.
struct Unknown : ExpressionOf<Form::Unknown> {
  Refs<Expression> operands;
  bool usesOperands = false;
  /// Where they escape, if they do.
  Ref<Site> escape;
};

/// It did not parse.
struct Broken : ExpressionOf<Form::Broken> {
  Refs<Expression> operands;
  Ref<Site> site;
  /// The names in it, if it may be a test that compares them.
  List<Text> tested;
  bool mayBeGuard = false;
};

struct VariableAddress : ExpressionOf<Form::VariableAddress> {
  Ref<Variable> variable;
};

struct FunctionAddress : ExpressionOf<Form::FunctionAddress> {
  Ref<Function> function;
};

/// A string, or the description of a type.
struct Literal : ExpressionOf<Form::Literal> {
  Ref<Type> described;
};

struct This : ExpressionOf<Form::This> {};

/// The first operand of the `?:` that has no second.
struct Bound : ExpressionOf<Form::Bound> {
  Ref<Expression> choice;
};

struct Member : ExpressionOf<Form::Member> {
  Ref<Expression> object;
  bool isReference = false;
  /// The bytes that hold a bit-field; zero for other members.
  uint8_t bitFieldBytes = 0;
  int64_t offset = 0;
  /// For a pointer in a plain structure, `record::field`.
  Text field;
};

struct Subscript : ExpressionOf<Form::Subscript> {
  Ref<Expression> base;
  Ref<Expression> index;
  /// The size of the array, if it is a member of a larger object.
  int64_t memberSize = 0;
};

struct Load : ExpressionOf<Form::Load> {
  Place place;
};

/// A cast to `void`.
struct Drop : ExpressionOf<Form::Drop> {
  Ref<Expression> operand;
  /// The type of a place.
  std::optional<ScalarType> stored;
};

struct Convert : ExpressionOf<Form::Convert> {
  enum Widening : uint8_t { None, Implied, OnPurpose };
  Ref<Expression> operand;
  Promotion promotion;
  /// Of a product, to 64 bits.
  Widening widening = None;
  /// Of a method's 64-bit result, to 32 bits.
  bool narrowsResult = false;
  /// For an address that is taken as that of a type which needs more, the alignment of that.
  uint16_t alignment = 0;
  Ref<Site> site;
};

struct ToBase : ExpressionOf<Form::ToBase> {
  Ref<Expression> operand;
  Refs<Base> path;
};

struct ToDerived : ExpressionOf<Form::ToDerived> {
  Ref<Expression> operand;
  int64_t offset = 0;
};

struct Unary : ExpressionOf<Form::Unary> {
  enum Kind : uint8_t { Negate, Complement, Not };
  Kind kind = Negate;
  ScalarType scalar;
  Ref<Expression> operand;
};

/// An operation of arithmetic. An operand that is a pointer has a stride.
struct Arithmetic {
  Op op = Op::Add;
  int64_t leftStride = 0;
  int64_t rightStride = 0;
};

/// `++` and `--`.
struct Step : ExpressionOf<Form::Step> {
  Place place;
  ScalarType scalar;
  bool isPrefix = false;
  Arithmetic arithmetic;
};

struct Assign : ExpressionOf<Form::Assign> {
  Place place;
  Ref<Type> target;
  Ref<Expression> value;
  /// Of the variable that is assigned to.
  Text name;
  /// For a compound assignment, the type that it computes in.
  std::optional<ScalarType> wide;
  Promotion promotion;
  Arithmetic arithmetic;
};

/// An object's bytes go to `target`, or to the slot if that has no address.
struct Copy : ExpressionOf<Form::Copy> {
  Place target;
  Place source;
  Ref<Type> copied;
};

struct Sequence : ExpressionOf<Form::Sequence> {
  Discarded first;
  /// False if the temporaries of the first part live on.
  bool isComma = false;
  Ref<Expression> second;
};

struct Logical : ExpressionOf<Form::Logical> {
  bool isAnd = false;
  Ref<Expression> left;
  Ref<Expression> right;
};

struct Binary : ExpressionOf<Form::Binary> {
  enum Kind : uint8_t { Compute, Advance, Equal, Unequal, Less, AtLeast, Greater, AtMost };
  Kind kind = Compute;
  Ref<Expression> left;
  Ref<Expression> right;
  /// For a sum or a product of `int`, which may overflow.
  Ref<Site> site;
  Arithmetic arithmetic;
};

struct Conditional : ExpressionOf<Form::Conditional> {
  Ref<Expression> common;
  Ref<Expression> test;
  Ref<Expression> then;
  Ref<Expression> otherwise;
};

struct Call : ExpressionOf<Form::Call> {
  /// One of these two.
  Ref<Function> callee;
  Ref<Expression> pointer;
  /// Has no value unless a member is called.
  Argument object;
  List<Argument> arguments;
  Ref<Site> site;
  bool isVirtual = false;
};

struct Launch : ExpressionOf<Form::Launch> {
  Ref<Expression> kernel;
  List<Argument> settings;
  List<Argument> arguments;
  Ref<Site> site;
};

struct Construct : ExpressionOf<Form::Construct> {
  /// Null if it is trivial; a trivial copy has a source.
  Ref<Function> constructor;
  Place source;
  List<Argument> arguments;
  Ref<Site> site;
  bool startsAsZero = false;
  /// It is no base of another object.
  bool isWhole = false;
};

/// An initialiser list or a closure.
struct Aggregate : ExpressionOf<Form::Aggregate> {
  /// What the bytes that no part sets are.
  enum Rest : uint8_t { Untouched, Zeros, NotFollowed, TooLong };
  Rest rest = Untouched;
  List<Initializer> parts;
  Ref<Site> site;
};

/// A `std::initializer_list`.
struct InitializerList : ExpressionOf<Form::InitializerList> {
  Ref<Expression> array;
  int64_t length = 0;
};

struct Temporary : ExpressionOf<Form::Temporary> {
  Ref<Expression> value;
  /// It lives as long as a variable does.
  bool isExtended = false;
};

/// Ends the temporaries of its operand.
struct FullExpression : ExpressionOf<Form::FullExpression> {
  Ref<Expression> operand;
};

struct DefaultMember : ExpressionOf<Form::DefaultMember> {
  Ref<Expression> operand;
};

/// `({ ... })`.
struct BlockValue : ExpressionOf<Form::BlockValue> {
  Ref<Block> block;
};

struct New : ExpressionOf<Form::New> {
  Ref<Type> allocated;
  Ref<Expression> length;
  Ref<Expression> placement;
  Initializer initializer;
  /// For an array, the constructor of the program's that each element gets.
  Ref<Function> constructor;
  Ref<Site> site;
  bool isArray = false;
  /// A class's own allocator often hands out managed memory, which its own `delete` frees.
  bool hasOwnAllocator = false;
};

struct Delete : ExpressionOf<Form::Delete> {
  Ref<Expression> operand;
  /// Null if it is not known, or is a class that did not parse.
  Ref<Type> destroyed;
  Ref<Site> site;
  bool isArray = false;
};

struct Throw : ExpressionOf<Form::Throw> {
  /// It has no value to throw again.
  Initializer exception;
  bool hasErrors = false;
};

} // namespace warplint::ir
