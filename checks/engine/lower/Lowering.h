// The state of lowering one file. Each group of members is defined in the file that it names.
#pragma once

#include "engine/ir/Statements.h"
#include "engine/lower/Index.h"

#include <clang/AST/Mangle.h>

#include <deque>
#include <functional>

namespace warplint {

class Lowering {
public:
  // Lower.cpp

  Lowering(const ParsedFile &file, llvm::ArrayRef<ProjectFunction> projectFunctions,
           ir::Image &image);
  const ir::Module &run(llvm::StringRef path);

private:
  void describeOwner(ir::Owner &owner, const clang::CXXRecordDecl &record);
  void lowerPending();
  void describeSpan(ir::Span &span, const clang::FunctionDecl &function);
  llvm::ArrayRef<char> symbolOf(const clang::NamedDecl &declaration);
  llvm::ArrayRef<ir::Text> textsOf(llvm::ArrayRef<llvm::StringRef> texts);

  // Sites.cpp

  /// Code from a macro's argument is placed there; code from its body, where the macro is used.
  const ir::Site *siteOf(clang::SourceRange range);
  const ir::Site *siteOf(const clang::Stmt &code) { return siteOf(code.getSourceRange()); }
  void describe(ir::Site &site, clang::SourceRange range);
  std::pair<uint32_t, uint32_t> positionOf(clang::SourceLocation place) const {
    return {sources.getSpellingLineNumber(place), sources.getSpellingColumnNumber(place)};
  }

  // Types.cpp. Safe to ask about any type: code that did not parse leaves types behind that Clang's
  // own queries assert on.

  ir::Type *typeOf(clang::QualType type);
  /// Also gives it, and its bases, the name that tells it in other modules.
  const ir::Type *identifiedTypeOf(clang::QualType type);
  /// The distance between consecutive pointees; zero for a type that is no pointer.
  int64_t strideOf(clang::QualType pointer);
  int64_t offsetOf(const clang::FieldDecl &field) const;
  /// The bytes that hold a bit-field, from offsetOf() on.
  int64_t bytesOf(const clang::FieldDecl &bitField) const;
  int64_t offsetOfBase(const clang::CXXRecordDecl &derived,
                       const clang::CXXBaseSpecifier &base) const;
  void describeRecord(ir::Type &type, const clang::RecordDecl &record);
  /// The same in C and in C++.
  std::string nameOf(const clang::RecordDecl &record) const;

  // Classes.cpp

  void describeClass(ir::Type &type, const clang::CXXRecordDecl &record);
  void describeOverriders(const clang::CXXRecordDecl &record);

  // Functions.cpp

  /// Its declaration alone.
  ir::Function &declare(const clang::FunctionDecl &function);
  /// With its summary and, if a walk may enter it, its body.
  const ir::Function *functionOf(const clang::FunctionDecl &function);
  llvm::ArrayRef<ir::Ref<ir::Function>>
  functionsOf(llvm::ArrayRef<const clang::FunctionDecl *> functions);
  void describe(ir::Function &function, const clang::FunctionDecl &declaration);
  void describeMethod(ir::Function &function, const clang::CXXMethodDecl &method);
  void describe(ir::Parameter &parameter, const clang::ParmVarDecl &declaration);
  void lowerBody(ir::Function &function, const clang::FunctionDecl &definition);

  // Effects.cpp

  void describeEffects(ir::Effects &effects, llvm::ArrayRef<const clang::Stmt *> code,
                       llvm::function_ref<bool(const clang::ValueDecl &)> matters);
  void summarize(ir::Function &function, const clang::FunctionDecl &definition);

  // Callbacks.cpp

  /// Going by its template arguments and those of its class.
  llvm::ArrayRef<ir::Ref<ir::Function>> specialMembersUnder(const clang::NamedDecl &library);
  void describeCallable(ir::Callable &callable, clang::QualType type);
  void describeCallbacks(ir::Function &function, const clang::FunctionDecl &library);

  // Variables.cpp

  ir::Variable &variableOf(const clang::ValueDecl &declaration);
  void describeStatic(ir::Variable &variable, const clang::VarDecl &declared);
  void declareLocal(const clang::VarDecl &declaration,
                    llvm::SmallVectorImpl<const ir::Variable *> &declared);
  ir::Expression &lowerName(const clang::Expr &use, const clang::ValueDecl &declaration);
  ir::Expression &lowerMember(const clang::MemberExpr &member);
  ir::Expression &lowerSubscript(const clang::ArraySubscriptExpr &element);

  // Expressions.cpp

  template <typename Node> Node &make(const clang::Expr &expression) {
    Node &node = image.make<Node>();
    node.form = Node::ownForm;
    describe(node, expression);
    return node;
  }
  void describe(ir::Expression &node, const clang::Expr &expression);
  ir::Expression &lower(const clang::Expr &expression);
  const ir::Expression *lowerIfAny(const clang::Expr *expression) {
    return expression != nullptr ? &lower(*expression) : nullptr;
  }
  /// For a wrapper with no meaning of its own.
  ir::Expression &lowerThrough(const clang::Expr &inner);
  ir::Expression &lowerOther(const clang::Expr &expression);
  ir::Unknown &unknown(const clang::Expr &expression,
                       llvm::ArrayRef<const clang::Expr *> operands = {});
  /// Null if it is none.
  ir::Constant *constantOf(const clang::Expr &expression);
  ir::Constant *constantOf(const clang::Expr &expression, const clang::APValue &value);
  /// No value if it has none. Templates ask large tables the same question in each instance.
  clang::APValue fold(const clang::Expr &expression);
  void lowerPlace(ir::Place &place, const clang::Expr &expression);
  void lowerDiscarded(ir::Discarded &discarded, const clang::Expr *expression);

  // Conversions.cpp

  ir::Expression &lowerCast(const clang::CastExpr &conversion);
  ir::Expression &lowerConversion(const clang::CastExpr &conversion);
  ir::Expression &lowerLoad(const clang::Expr &result, const clang::Expr &source);
  llvm::SmallVector<const ir::Base *, 2> basesAlong(const clang::CastExpr &conversion,
                                                    clang::QualType derived);
  /// `result` is arithmetic that is about to become a `float` or an integer.
  void lowerPromotion(ir::Promotion &promotion, const clang::Expr &result);

  // Operators.cpp

  ir::Expression &lowerUnary(const clang::UnaryOperator &operation);
  ir::Expression &lowerBinary(const clang::BinaryOperator &operation);
  ir::Expression &lowerAssignment(const clang::BinaryOperator &operation);
  ir::Expression &lowerConditional(const clang::AbstractConditionalOperator &choice);

  // Calls.cpp

  void lowerArgument(ir::Argument &argument, const clang::Expr &value, clang::QualType parameter);
  /// `callee` is the type of the function, and may be null.
  llvm::ArrayRef<ir::Argument> lowerArguments(llvm::ArrayRef<const clang::Expr *> values,
                                              clang::QualType callee);
  void lowerObject(ir::Argument &argument, const clang::Expr &object, clang::QualType type,
                   const ir::Site *site);
  ir::Expression &lowerCall(const clang::CallExpr &call);
  ir::Expression &lowerIndirectCall(const clang::CallExpr &call);
  ir::Expression &lowerLaunch(const clang::CUDAKernelCallExpr &launch);

  // Objects.cpp

  ir::Expression &lowerObjectValue(const clang::Expr &expression);
  ir::Expression &lowerConstruction(const clang::CXXConstructExpr &construction);
  ir::Expression &lowerInheritedConstruction(const clang::CXXInheritedCtorInitExpr &construction);
  ir::Expression &lowerList(const clang::Expr &list, llvm::ArrayRef<clang::Expr *> values,
                            const clang::Expr *filler);
  ir::Expression &lowerTemporary(const clang::Expr &value, bool isExtended);
  ir::Expression &lowerNew(const clang::CXXNewExpr &allocation);
  ir::Expression &lowerDelete(const clang::CXXDeleteExpr &deletion);
  void lowerPart(ir::Initializer &part, int64_t offset, clang::QualType type,
                 const clang::Expr *value);
  void lowerPart(ir::Initializer &part, const clang::CXXRecordDecl &record,
                 const clang::CXXCtorInitializer &initializer);

  // Statements.cpp

  template <typename Node> Node &make() {
    Node &node = image.make<Node>();
    node.action = Node::ownAction;
    return node;
  }
  /// The one node for a statement that others refer to.
  template <typename Node> Node &nodeFor(const clang::Stmt &statement) {
    ir::Statement *&node = referred[&statement];
    return static_cast<Node &>(*(node = node != nullptr ? node : &make<Node>()));
  }
  const ir::Statement *lowerStatement(const clang::Stmt *statement);
  llvm::ArrayRef<ir::Ref<ir::Statement>> lowerAll(llvm::ArrayRef<const clang::Stmt *> statements);
  const ir::Block &lowerBlock(const clang::CompoundStmt &block);
  ir::Loop &lowerLoop(const clang::Stmt &statement);
  const ir::Statement &lowerIf(const clang::IfStmt &statement);
  const ir::Statement &lowerSwitch(const clang::SwitchStmt &statement);
  const ir::Statement &lowerCase(const clang::SwitchCase &label);
  const ir::Statement &lowerReturn(const clang::ReturnStmt &statement);
  const ir::Statement &lowerTry(const clang::CXXTryStmt &statement);
  const ir::Statement &lowerAssembly(const clang::GCCAsmStmt &statement);
  std::optional<int64_t> unrollLimitOf(const clang::AttributedStmt &statement);

  // Gotos.cpp

  const ir::Statement &lowerGoto(const clang::GotoStmt &statement);
  const ir::Statement &lowerLabel(const clang::LabelStmt &label);

  // BrokenCode.cpp

  ir::Unparsed &lowerText(clang::SourceRange range);
  ir::Expression &lowerBroken(const clang::Expr &expression);
  bool isBroken(const clang::VarDecl &variable) const;
  bool isBroken(const clang::EnumConstantDecl &enumerator) const;
  bool namesBrokenConstant(const clang::Stmt &constant);

  const ParsedFile &file;
  clang::ASTContext &context;
  const clang::SourceManager &sources;
  Index index;
  ir::Image &image;
  ir::Module &module;
  std::unique_ptr<clang::MangleContext> mangler;

  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>, ir::Site *> sites;
  llvm::DenseMap<const clang::Type *, ir::Type *> types;
  llvm::DenseMap<const clang::Decl *, ir::Function *> functions;
  llvm::DenseMap<const clang::Decl *, ir::Variable *> variables;
  llvm::DenseSet<const ir::Function *> used;
  llvm::DenseSet<const ir::Function *> enterable;
  llvm::DenseSet<const ir::Type *> constructed;
  llvm::DenseMap<const clang::ValueDecl *, bool> brokenConstants;
  std::map<std::pair<const clang::FunctionDecl *, std::vector<int64_t>>, clang::APValue>
      foldedCalls;
  /// The pointers in plain structures that the code names, as `record::field`; and the structures.
  llvm::DenseMap<const clang::FieldDecl *, llvm::ArrayRef<char>> fieldNames;
  llvm::DenseSet<const clang::RecordDecl *> usedRecords;
  std::vector<const ir::Function *> wantedFunctions;
  std::vector<const ir::Variable *> wantedVariables;
  /// Bodies and initialisers wait here, so that one function is lowered at a time.
  std::deque<std::function<void()>> pending;

  // Of the function that is being lowered.
  const clang::FunctionDecl *current = nullptr;
  /// What it calls is a library's doing, and is entered if it is `constexpr`.
  bool isInLibraryCode = false;
  bool hasErrors = false;
  llvm::DenseMap<const clang::Stmt *, ir::Statement *> referred;
  llvm::DenseMap<const clang::OpaqueValueExpr *, const ir::Expression *> choices;
  /// The expression that is a statement; and the one that is being given to a variable.
  const clang::Expr *wholeStatement = nullptr;
  const clang::Expr *assignedValue = nullptr;
};

} // namespace warplint
