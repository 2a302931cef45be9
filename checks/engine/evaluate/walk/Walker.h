// Walks Clang's tree and drives the machine. Host and device code take the same walk. Each group of
// members below is defined in the file that it names.
#pragma once

#include "engine/evaluate/models/Launcher.h"
#include "engine/evaluate/walk/Layout.h"
#include "engine/evaluate/walk/Program.h"
#include "engine/evaluate/walk/SideEffects.h"
#include "engine/evaluate/walk/Sites.h"

#include <llvm/ADT/MapVector.h>

namespace warplint {

/// Something to do when a scope ends.
struct Cleanup {
  Term address;
  /// The type to destroy; null if the object only goes away.
  clang::QualType type;
  /// The path on which a temporary was made; no term for a variable.
  Term madeOn;
  clang::SourceLocation declaredAt;
  const clang::VarDecl *variable = nullptr;
};

/// Where `break`, `continue`, `return` and `throw` park their state.
struct JumpTarget {
  size_t cleanupDepth = 0;
  State parked;
  /// Allocations from this one on were made inside, and may be lost by the jump.
  std::optional<size_t> firstAllocation;
};

struct TryScope {
  JumpTarget thrown;
  /// Where code out of sight may have thrown. The walk goes on from those places as well, and the
  /// handlers run from here in silence, only for what they do to values.
  JumpTarget suspected;
  Term suspicion;
  /// Holds a pointer to the exception.
  Term exception;
};

struct Subobject {
  const clang::CXXRecordDecl *record = nullptr;
  Term address;
};

struct DynamicType {
  Subobject whole;
  /// A base of the whole, while that base is being constructed or destroyed.
  Subobject current;
};

struct SwitchScope {
  State entry;
  llvm::DenseMap<const clang::SwitchCase *, Term> cases;
};

/// One call of a function.
struct Activation {
  const clang::FunctionDecl *function = nullptr;
  Activation *caller = nullptr;
  llvm::SmallDenseMap<const clang::ValueDecl *, Term, 8> variables;
  llvm::SmallDenseMap<const clang::OpaqueValueExpr *, Term, 2> opaqueValues;
  Term self;
  /// Where the result goes, be it a scalar, a reference or an object.
  Term result;
  JumpTarget returned;
  JumpTarget *breakTarget = nullptr;
  JumpTarget *continueTarget = nullptr;
  SwitchScope *switchScope = nullptr;
  llvm::SmallMapVector<const clang::LabelDecl *, State, 1> gotos;
  /// For a library function, the program's own code that led into it.
  SiteId librarySite = 0;
  uint64_t stepsAtEntry = 0;
  bool hasErrors = false;
};

class Walker {
public:
  Walker(clang::ASTContext &context, Program &program, Trace &trace);

  clang::ASTContext &context;
  Program &program;
  TermPool &terms;
  Machine machine;
  Launcher launcher{machine};
  Layout layout{context};
  Sites sites;
  SideEffectIndex sideEffects{program};

  Activation *active = nullptr;
  std::vector<Cleanup> cleanups;
  /// The innermost `try`; null where a throw ends the program or leaves the walk.
  TryScope *handler = nullptr;
  /// In order, as a loop that cannot be unrolled takes its attempt back.
  llvm::SetVector<const clang::FunctionDecl *> entered;

  // Walker.cpp: starting and ending a walk, and its budget.

  /// Runs `body` as a new walk, in an activation that belongs to no function.
  Walk &run(Walk::Kind kind, const clang::NamedDecl &subject, llvm::function_ref<void()> body);
  /// Counts a step, and ends the walk if that was one too many.
  void step();
  uint64_t steps = 0;
  /// Past the first budget, a walk unrolls nothing and enters each large function only once.
  bool isHurried() const { return steps > hurryAt; }
  SiteId siteOf(clang::SourceRange range);
  SiteId siteOf(const clang::Stmt &code) { return siteOf(code.getSourceRange()); }
  /// Walks both ways from a condition, and joins them.
  void branch(Term condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise);

  // Expressions.cpp

  /// Gives the address of a glvalue and the value of a scalar. An object of class or array type is
  /// built in `slot`, or in a new temporary, and its address is given.
  Term evaluate(const clang::Expr &expression, Term slot = {});
  Term condition(const clang::Expr &expression);
  void discard(const clang::Expr &expression);
  /// Initialises an object, or a reference that is stored as a pointer.
  void initialize(Term address, clang::QualType type, const clang::Expr &value);
  Term unknownOf(const clang::Expr &expression, Term slot);
  Place placeOf(const clang::Expr &expression, Term address);
  Term constantOf(const clang::Expr &expression);
  /// A constant expression with no `sizeof` in it.
  bool isPlainNumber(const clang::Expr &expression);

  // Operators.cpp

  Term evaluateCast(const clang::CastExpr &conversion, Term slot);
  Term evaluateUnary(const clang::UnaryOperator &operation);
  Term evaluateBinary(const clang::BinaryOperator &operation, Term slot);
  Term evaluateConditional(const clang::AbstractConditionalOperator &choice, Term slot);

  // Conversions.cpp: arithmetic that is done in another type than its author may think.
  void noteConversion(const clang::CastExpr &conversion, Term value);
  /// `result` is arithmetic that is about to become a `float` or an integer.
  void notePromotion(const clang::Expr &result);
  void noteOverflow(const clang::BinaryOperator &operation, Op op, Term left, Term right);
  /// What is computed from a number of bytes is one too.
  void noteByteCount(Op op, Term result, Term left, Term right);
  /// The value that is being given to a variable.
  const clang::Expr *assignedValue = nullptr;

  // Variables.cpp

  Term addressOf(const clang::ValueDecl &declaration);
  Term evaluateMember(const clang::MemberExpr &member);
  Term evaluateSubscript(const clang::ArraySubscriptExpr &element);
  void declare(const clang::VarDecl &variable);
  Term functionPointer(const clang::FunctionDecl &function);
  const clang::FunctionDecl *functionAt(ObjectId object) const {
    return functionObjects.lookup(object);
  }
  /// Calls what holds `value`, or what it points to, by `name` in messages.
  void nameValue(Term value, const std::string &name);

  // Objects.cpp: construction, destruction and scopes.

  Term newTemporary(const clang::Expr &expression);
  Term materialize(const clang::MaterializeTemporaryExpr &temporary);
  Term construct(const clang::CXXConstructExpr &construction, Term slot);
  void runConstructor(const clang::CXXConstructorDecl &constructor);
  Term initializeFromList(const clang::Expr &list, llvm::ArrayRef<clang::Expr *> values,
                          const clang::Expr *filler, Term slot);
  Term buildClosure(const clang::LambdaExpr &lambda, Term slot);
  Term evaluateNew(const clang::CXXNewExpr &allocation);
  void evaluateDelete(const clang::CXXDeleteExpr &deletion);
  void destroy(Term address, clang::QualType type, SiteId site, bool isWhole = true);
  /// Runs the cleanups above `depth` on the current path, and leaves them registered for others.
  void unwindTo(size_t depth, const clang::VarDecl *returned = nullptr);
  void leaveScope(size_t depth);
  void leaveFullExpression(size_t depth);

  // Hierarchy.cpp

  Term baseAt(Term address, const clang::CXXRecordDecl &derived,
              const clang::CXXBaseSpecifier &base);
  /// No term if it is no base.
  Term baseWithin(Term address, const clang::CXXRecordDecl &derived,
                  const clang::CXXRecordDecl &base);
  Term convertToBase(Term address, const clang::CastExpr &conversion);
  Term convertToDerived(Term address, const clang::CastExpr &conversion);
  void setDynamicType(Term address, const clang::CXXRecordDecl &record, bool isWhole);

  // Owners.cpp: `std::unique_ptr` with a deleter of the program's own.
  /// Carries out a constructor, `reset` or an assignment. False if the call is none of those.
  bool callOwner(const clang::FunctionDecl &callee, Term self, llvm::ArrayRef<Argument> arguments,
                 SiteId site);
  /// False if the class is no such owner.
  bool destroyOwner(const clang::CXXRecordDecl &record, Term self, SiteId site);

  // Calls.cpp

  Term evaluateCall(const clang::CallExpr &call, Term slot);
  Term evaluateLaunch(const clang::CUDAKernelCallExpr &launch);
  Argument evaluateArgument(const clang::Expr &value, clang::QualType parameter);
  /// Enters the function, or looks it up in the models.
  Term call(const clang::FunctionDecl &callee, std::optional<Argument> self,
            llvm::ArrayRef<Argument> arguments, Term slot, SiteId site);
  Term enter(const clang::FunctionDecl &function, Term self, llvm::ArrayRef<Argument> arguments,
             Term slot, SiteId site);
  Argument objectArgument(Term address, clang::QualType type, SiteId site);

  // UnenteredCalls.cpp

  Term callAsDescribed(const clang::FunctionDecl &callee, const ProjectFunction &described,
                       llvm::ArrayRef<Argument> arguments, Term slot, SiteId site);
  /// By the models, or as code out of sight.
  Term callUnentered(const clang::FunctionDecl &callee, std::optional<Argument> self,
                     llvm::ArrayRef<Argument> arguments, Term slot, SiteId site);
  Term callOutOfSight(clang::QualType result, std::optional<Argument> self,
                      llvm::ArrayRef<Argument> arguments, Term slot, SiteId site);

  // Dispatch.cpp

  Term callThroughPointer(const clang::CallExpr &call, Term slot);
  Term callVirtual(const clang::CXXMethodDecl &method, const Argument &self,
                   llvm::ArrayRef<Argument> arguments, Term slot, SiteId site);

  // Callbacks.cpp

  void runCallbacks(const clang::FunctionDecl &library, const Call &call);
  /// For the elements that a function or a class of the library makes and ends.
  void runSpecialMembers(const clang::NamedDecl &library);
  void forgetGlobalsOf(const SideEffects &effects);

  // Statements.cpp

  void execute(const clang::Stmt *statement);
  /// As execute(), but the value of a last expression is given, as `({ ... })` needs.
  Term executeBlock(const clang::CompoundStmt &block, bool yieldsValue = false, Term slot = {});
  void jump(JumpTarget &target, Lose::Way way, SiteId site,
            const clang::VarDecl *returned = nullptr);
  void leaveFunction(SiteId site, const clang::VarDecl *returned = nullptr);
  /// Those that jumps out of the current statement are parked in, but for `break` and `continue`.
  llvm::SmallVector<State *, 4> parkedStates();

  // BrokenCode.cpp

  /// For source of which the tree has nothing, or nothing that the walk knows.
  void passOverText(clang::SourceRange range);
  Term evaluateBroken(const clang::Expr &expression, Term slot);
  bool isBroken(const clang::VarDecl &variable) const;
  bool isBroken(const clang::EnumConstantDecl &enumerator) const;
  bool namesBrokenConstant(const clang::Stmt &constant);

  // Exceptions.cpp

  /// With no term, of something unknown.
  void throwException(Term exception = {});
  /// After a call that may or may not have thrown.
  void suspectThrow();
  void evaluateThrow(const clang::CXXThrowExpr &expression);
  llvm::DenseMap<ObjectId, clang::QualType> thrownTypes;

  // Loop.cpp

  void executeLoop(const clang::Stmt &statement, std::optional<int64_t> unrollLimit = std::nullopt);
  /// The loops that were found too long to unroll.
  llvm::DenseSet<const clang::Stmt *> longLoops;
  bool isInSecondIteration = false;

private:
  Term evaluateOther(const clang::Expr &expression, Term slot);
  Term evaluateAggregate(const clang::Expr &expression, Term slot);
  Term staticAddress(const clang::VarDecl &variable);
  Term builtinIndex(const clang::VarDecl &variable);
  void presetContents(const clang::VarDecl &variable, ObjectId object);
  Term capturedAddress(const clang::ValueDecl &declaration);
  void declareStatic(const clang::VarDecl &variable);
  /// Whether the calls with no CUDA in them that led here have taken too many steps.
  bool isInCostlyCode();
  bool shouldEnter(const clang::FunctionDecl &definition, SiteId site);
  Term callModel(const clang::FunctionDecl *callee, Call &call);
  void runCallable(clang::QualType type, const Argument &argument, SiteId site);
  void runClosure(const clang::CXXRecordDecl &closure, Term address, SiteId site);
  void runAsCallback(const clang::FunctionDecl &function, SiteId site);
  void runHandlers(const clang::CXXTryStmt &statement, Term slot);
  void destroyMembers(const clang::CXXRecordDecl &record, Term address, SiteId site, bool isWhole);
  Term evaluateAssignment(const clang::BinaryOperator &operation);
  /// Gives the place that holds the result.
  Term assign(const clang::Expr &target, const Place &place, Term value);
  /// These change whenever a jump leaves the current statement.
  llvm::SmallVector<Term, 8> parkedPaths();
  void runBrokenCode(SiteId site, bool mayBeGuard);
  void abandonJumps(SiteId site);
  void makeRoomForReturn(const clang::LabelStmt &label);
  void executeIf(const clang::IfStmt &statement);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeReturn(const clang::ReturnStmt &statement);
  void executeGoto(const clang::GotoStmt &statement);
  void executeLabel(const clang::LabelStmt &statement);
  void executeTry(const clang::CXXTryStmt &statement);
  void executeAsm(const clang::GCCAsmStmt &statement);

  uint64_t workCounted = 0;
  uint64_t hurryAt = 0;
  uint64_t stopAt = 0;
  llvm::DenseMap<const clang::Decl *, Term> statics;
  Term dynamicShared;
  llvm::DenseMap<const clang::FunctionDecl *, Term> functionPointers;
  llvm::DenseMap<ObjectId, const clang::FunctionDecl *> functionObjects;
  /// By the address of each subobject that has a vtable.
  llvm::DenseMap<Term, DynamicType> dynamicTypes;
  /// For a bit-field's stand-in, the bytes that really hold it.
  llvm::DenseMap<Term, std::pair<Term, int64_t>> bitFields;
  /// For a static that is initialised on first use, the flag that says that it was.
  llvm::DenseMap<Term, Term> initializedFlags;
  /// The exception that the innermost running handler has.
  Term caught;
  bool isSuspecting = false;
  /// The expression that is being run as a statement.
  const clang::Expr *wholeStatement = nullptr;
  llvm::DenseMap<const clang::ValueDecl *, bool> brokenConstants;
  llvm::DenseMap<const clang::Expr *, Term> constants;
  llvm::DenseMap<const TypeInfo *, Term> typeDescriptions;
  llvm::DenseSet<const clang::FunctionDecl *> costlyFunctions;
  /// Entered while muted, which leaves no events.
  llvm::DenseSet<const clang::FunctionDecl *> studied;
  /// The object that a default member initialiser's `this` means, inside an initialiser list.
  Term listTarget;
};

} // namespace warplint
