// The statements of the IR. They keep the structure of the source, as a walk never forks.
#pragma once

#include "engine/ir/Expressions.h"

namespace warplint::ir {

enum class Action : uint8_t {
  Nothing,
  Evaluate,
  Unparsed,
  Block,
  Declare,
  If,
  Loop,
  Switch,
  Case,
  Jump,
  Return,
  Goto,
  Label,
  Try,
  Assembly,
};

struct Statement {
  Action action = Action::Nothing;

  template <typename Node> const Node &as() const {
    assert(action == Node::ownAction);
    return static_cast<const Node &>(*this);
  }
};

template <Action Own> struct StatementOf : Statement {
  static constexpr Action ownAction = Own;
};

struct Nothing : StatementOf<Action::Nothing> {};

struct Evaluate : StatementOf<Action::Evaluate> {
  Discarded expression;
};

/// Source of which the tree has nothing, or nothing known, with what its tokens give away.
struct Unparsed : StatementOf<Action::Unparsed> {
  bool mayLeave = false;
  bool compares = false;
  /// Then it may do anything to any name.
  bool isUnreadable = false;
  List<Text> used;
  List<Text> changed;
  Ref<Site> site;
};

struct Block : StatementOf<Action::Block> {
  struct Item {
    Ref<Unparsed> gapBefore;
    Ref<Statement> statement;
  };
  List<Item> items;
  Ref<Unparsed> lastGap;
};

struct Declare : StatementOf<Action::Declare> {
  Refs<Variable> variables;
};

struct If : StatementOf<Action::If> {
  Refs<Statement> setUp;
  /// Null if it never holds.
  Ref<Expression> test;
  Ref<Statement> then;
  Ref<Statement> otherwise;
};

struct Loop : StatementOf<Action::Loop> {
  bool runsBodyFirst = false;
  /// `do ... while (0)`.
  bool isMacroWrapper = false;
  bool testHasSideEffects = false;
  Refs<Statement> setUp;
  Ref<Statement> testVariable;
  Ref<Expression> test;
  Discarded increment;
  Ref<Statement> elementVariable;
  Ref<Statement> body;
  /// The local scalars that it assigns to by name.
  Refs<Variable> assigned;
  Ref<Site> site;
  Ref<Site> end;
  /// The most iterations that its `#pragma unroll` lets a compiler unroll whole.
  std::optional<int64_t> unrollLimit;
};

struct Case : StatementOf<Action::Case> {
  bool isDefault = false;
  /// Null if it did not parse.
  Ref<Constant> low;
  Ref<Constant> high;
  Ref<Statement> body;
};

struct Switch : StatementOf<Action::Switch> {
  bool coversItsEnum = false;
  Refs<Statement> setUp;
  Ref<Expression> value;
  Refs<Case> cases;
  Ref<Statement> body;
};

/// `break` or `continue`.
struct Jump : StatementOf<Action::Jump> {
  bool isBreak = false;
  Ref<Site> site;
};

struct Return : StatementOf<Action::Return> {
  Discarded result;
  /// The variable that may have been built where the result goes.
  Ref<Variable> inPlace;
  Ref<Site> site;
};

struct Label : StatementOf<Action::Label> {
  /// A later `goto` comes back to it, after code with these effects.
  bool isLoopHead = false;
  Effects effects;
  Ref<Statement> body;
  Ref<Site> name;
  Ref<Site> site;
};

struct Goto : StatementOf<Action::Goto> {
  /// Null if it leads backwards.
  Ref<Label> label;
  /// The innermost that holds both ends. Its variables outlive the jump.
  Ref<Block> shared;
  Ref<Site> site;
};

struct Handler {
  /// Without its reference. Null if it catches all.
  Ref<Type> caught;
  Ref<Variable> variable;
  Ref<Statement> body;
};

struct Try : StatementOf<Action::Try> {
  Ref<Statement> body;
  List<Handler> handlers;
  Ref<Site> handlersSite;
};

struct Assembly : StatementOf<Action::Assembly> {
  struct Output {
    Place place;
    std::optional<ScalarType> scalar;
    bool isAlsoInput = false;
  };
  bool isVolatile = false;
  bool clobbersMemory = false;
  Text code;
  Refs<Expression> inputs;
  List<Output> outputs;
  Ref<Site> site;
};

} // namespace warplint::ir
