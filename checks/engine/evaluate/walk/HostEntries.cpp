#include "engine/evaluate/walk/Entries.h"

#include "engine/evaluate/walk/Allowance.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {

using namespace clang;

namespace {

// For the lives of one class.
constexpr size_t assuredLives = 27;
constexpr uint64_t stepsPerClass = 1'000'000;
// For the instantiations of one function template that are entries.
constexpr size_t assuredInstantiations = 12;
constexpr uint64_t stepsPerTemplate = 200'000;

/// An object that belongs to a caller out of sight.
Term callersObject(Walker &walker, const std::string &name, const TypeInfo &type) {
  const Term address = walker.machine.newVariable(name, type, 0, Lifetime::Static, trait::input);
  walker.machine.trace.objects[address.object()].space = Space::Unknown;
  return address;
}

/// Lets checks pair the function that fills a structure with the one that cleans it up.
void noteRecord(Walker &walker, Term address, QualType type) {
  const QualType target = type->getPointeeType();
  if (!target.isNull() && target->isRecordType() && address.is(Op::Pointer))
    walker.machine.trace.objects[address.object()].record =
        target.getCanonicalType().getUnqualifiedType().getAsString();
}

SmallVector<Argument, 4> inputsFor(Walker &walker, const FunctionDecl &function) {
  SmallVector<Argument, 4> arguments;
  for (const ParmVarDecl *parameter : function.parameters()) {
    const std::string name = parameter->getNameAsString();
    const QualType type = parameter->getType();
    Argument &argument = arguments.emplace_back();
    argument.type = &walker.layout.of(type.getNonReferenceType());
    argument.isAddress = type->isReferenceType() || !argument.type->scalar;
    if (argument.isAddress) {
      argument.value = callersObject(walker, name, *argument.type);
      noteRecord(walker, argument.value, type);
      continue;
    }
    const ScalarType scalar = argument.type->scalar.value_or(intType);
    const bool countsArguments = function.isMain() && scalar == intType;
    const Range range = countsArguments ? Range{1, intType.range().high} : scalar.range();
    argument.value = walker.terms.symbol(scalar, trait::input, name, range);
    if (scalar == pointerType) {
      argument.value = walker.machine.memory.asPointer(argument.value);
      noteRecord(walker, argument.value, type);
    }
    if (scalar.kind == ScalarType::Real)
      argument.value = walker.terms.real(scalar);
  }
  return arguments;
}

void callFromOutside(Walker &walker, const FunctionDecl &function, Term self) {
  const TypeInfo &type = walker.layout.of(function.getReturnType());
  const Term slot = type.scalar || type.size == 0 ? Term() : callersObject(walker, {}, type);
  const Term result = walker.enter(function, self, inputsFor(walker, function), slot, 0);
  walker.machine.use(result);
  // A getter lends a pointer out; only what the object does not hold itself is handed over.
  if (!self.exists())
    walker.machine.escape(result, 0);
  else if (result.has(trait::address))
    walker.machine.poke(callersObject(walker, {}, type), result);
}

void walkFunction(Walker &walker, const FunctionDecl &function) {
  walker.run(function.isMain() ? Walk::Main : Walk::Function, function, [&] {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    Term self;
    if (method != nullptr && method->isInstance())
      self =
          callersObject(walker, "this", walker.layout.of(method->getFunctionObjectParameterType()));
    callFromOutside(walker, function, self);
  });
}

const FunctionDecl *publicBody(const CXXMethodDecl &method) {
  const FunctionDecl *definition = nullptr;
  const bool isCallable = method.getAccess() == AS_public && method.isUserProvided() &&
                          method.hasBody(definition) && !definition->isInvalidDecl();
  return isCallable ? definition : nullptr;
}

/// Walks constructor, method and destructor, so that a library with no `main` is covered.
class Lifecycle {
public:
  Lifecycle(Walker &walker, const CXXRecordDecl &record) : walker(walker), record(record) {
    for (const CXXMethodDecl *method : record.methods()) {
      const FunctionDecl *body = publicBody(*method);
      const auto *constructor = dyn_cast<CXXConstructorDecl>(method);
      if (constructor != nullptr && constructor->isDefaultConstructor() &&
          constructor->isDefaulted())
        body = constructor->getDefinition();
      if (body == nullptr || method->isStatic() || isa<CXXDestructorDecl>(method))
        continue;
      if (constructor != nullptr && !constructor->isCopyOrMoveConstructor())
        constructors.push_back(body);
      else if (constructor == nullptr && walker.program.touchesCuda(*body) &&
               !method->isCopyAssignmentOperator() && !method->isMoveAssignmentOperator())
        (!method->isConst() && roleOf(*body) == Closer ? closers : methods).push_back(body);
    }
    if (constructors.empty() && !record.hasUserDeclaredConstructor())
      constructors.push_back(nullptr);
    const auto tornDown = walker.program.reachedFrom(*record.getDestructor()->getDefinition());
    llvm::erase_if(closers, [&](const FunctionDecl *closer) { return tornDown.contains(closer); });
  }

  void walkAll() {
    if (constructors.empty())
      return;
    Allowance allowance(walker.steps, assuredLives, stepsPerClass);
    std::vector<const FunctionDecl *> skipped;
    const auto live = [&](const FunctionDecl *constructor, const FunctionDecl *method) {
      if (allowance.allowsAnother())
        allowance.spendOn([&] { walk(constructor, method); });
      else
        skipped.push_back(method != nullptr ? method : constructor);
    };
    for (const FunctionDecl *constructor : constructors)
      if (constructor != nullptr && walker.program.touchesCuda(*constructor))
        live(constructor, nullptr);
    const FunctionDecl *first = constructors.front();
    const auto setUp = first != nullptr ? walker.program.reachedFrom(*first) : Program::Functions();
    for (const FunctionDecl *method : methods)
      if (!setUp.contains(method) || roleOf(*method) != Opener)
        live(first, method);
    if (!skipped.empty())
      walker.machine.trace.skipped.push_back(
          {Reason::Cap,
           llvm::formatv("the steps did not last to walk {0} as part of an object's life",
                         listOf(skipped)),
           walker.sites.of(skipped.front()->getLocation())});
  }

private:
  /// A closer frees and allocates nothing, and an opener does the reverse. The class expects its
  /// users to call them, unless its destructor or its constructor does.
  enum MethodRole : uint8_t { Opener, Closer, Other };

  MethodRole roleOf(const FunctionDecl &method) const {
    bool releases = false;
    bool allocates = false;
    for (const FunctionDecl *callee : walker.program.reachedFrom(method)) {
      const ApiCall *api = findApiCall(callee->getNameAsString());
      releases = releases || (api != nullptr && api->effect == Effect::Release);
      allocates = allocates || (api != nullptr && api->effect == Effect::Allocate);
    }
    if (releases == allocates)
      return Other;
    return releases ? Closer : Opener;
  }

  void initializeMembers(Term self) {
    for (const FieldDecl *field : record.fields())
      if (const Expr *value = field->getInClassInitializer();
          value != nullptr && !field->isBitField())
        walker.initialize(advance(self, walker.layout.offsetOf(*field)), field->getType(), *value);
  }

  void walk(const FunctionDecl *constructor, const FunctionDecl *method) {
    walker.run(Walk::Lifecycle, method != nullptr ? *method : *constructor, [&] {
      Machine &machine = walker.machine;
      const QualType type = walker.context.getCanonicalTagType(&record);
      const Term self = machine.newVariable("this", walker.layout.of(type), 0);
      walker.active->self = self;
      if (constructor != nullptr)
        callFromOutside(walker, *constructor, self);
      else
        initializeMembers(self);
      if (method != nullptr)
        callFromOutside(walker, *method, self);
      for (const FunctionDecl *closer : closers)
        callFromOutside(walker, *closer, self);
      const FunctionDecl *destructor = record.getDestructor()->getDefinition();
      const SiteId site = walker.sites.of(destructor->getLocation());
      walker.destroy(self, type, site);
      machine.state.erase(self.object());
      machine.findLost(0, Lose::Destructor, site);
    });
  }

  Walker &walker;
  const CXXRecordDecl &record;
  std::vector<const FunctionDecl *> constructors;
  std::vector<const FunctionDecl *> methods;
  std::vector<const FunctionDecl *> closers;
};

} // namespace

void walkHostCode(Walker &walker) {
  Program &program = walker.program;
  llvm::DenseMap<const FunctionDecl *, Allowance> allowances;
  const auto isLeft = [&](const FunctionDecl &function) {
    return !isKernel(function) && !isDeviceOnly(function) && !walker.entered.contains(&function) &&
           (program.touchesCuda(function) || Program::passesOnKeptPointer(function));
  };
  const auto walkIfLeft = [&](const FunctionDecl &function) {
    if (!isLeft(function))
      return;
    Allowance &allowance = allowances
                               .try_emplace(&asWritten(function), walker.steps,
                                            assuredInstantiations, stepsPerTemplate)
                               .first->second;
    if (allowance.allowsAnother())
      allowance.spendOn([&] { walkFunction(walker, function); });
  };
  for (const FunctionDecl *function : program.functions)
    if (function->isMain())
      walkIfLeft(*function);
  for (const FunctionDecl *function : program.functions)
    if (!program.isReferenced(*function))
      walkIfLeft(*function);
  for (const CXXRecordDecl *owner : program.owners)
    if (!owner->isAbstract() && !owner->isInvalidDecl() && !isDeviceOnly(*owner->getDestructor()))
      Lifecycle(walker, *owner).walkAll();
  // What is left is called from where no walk went: a callback, or code behind a budget. Callers
  // mostly follow their callees in a file, so they are tried first.
  for (const FunctionDecl *function : llvm::reverse(program.functions))
    walkIfLeft(*function);

  llvm::MapVector<const FunctionDecl *, std::vector<const FunctionDecl *>> skipped;
  llvm::DenseMap<const FunctionDecl *, size_t> totals;
  for (const FunctionDecl *function : program.functions) {
    ++totals[&asWritten(*function)];
    if (isLeft(*function))
      skipped[&asWritten(*function)].push_back(function);
  }
  for (const auto &[written, instantiations] : skipped)
    noteSkippedInstances(walker, instantiations, totals[written]);
}

} // namespace warplint
