#include "engine/evaluate/walk/Entries.h"

#include "engine/symbolic/Pointers.h"

namespace warplint {

using namespace clang;

namespace {

constexpr size_t mostConstructors = 3;
constexpr size_t mostMethods = 24;
/// Instantiations of one function template that are walked as entries.
constexpr unsigned mostInstantiations = 12;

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
      else if (constructor == nullptr && !method->isConst() && walker.program.touchesCuda(*body) &&
               !method->isCopyAssignmentOperator() && !method->isMoveAssignmentOperator())
        (isCloser(*body) ? closers : methods).push_back(body);
    }
    if (constructors.empty() && !record.hasUserDeclaredConstructor())
      constructors.push_back(nullptr);
    constructors.resize(std::min(constructors.size(), mostConstructors));
    methods.resize(std::min(methods.size(), mostMethods));
  }

  void walkAll() {
    for (const FunctionDecl *constructor : constructors) {
      if (constructor != nullptr && walker.program.touchesCuda(*constructor))
        walk(constructor, nullptr);
      if (constructor == constructors.front())
        for (const FunctionDecl *method : methods)
          walk(constructor, method);
    }
  }

private:
  /// A method that frees and allocates nothing: the class expects its users to call it.
  bool isCloser(const FunctionDecl &method) {
    bool releases = false;
    bool allocates = false;
    llvm::SmallSetVector<const FunctionDecl *, 8> reached;
    reached.insert(&method);
    for (size_t index = 0; index < reached.size(); ++index) {
      forEachPart(reached[index]->getBody(), [&](const Stmt &part) {
        const auto *call = dyn_cast<CallExpr>(&part);
        const FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee == nullptr)
          return;
        if (const ApiCall *api = findApiCall(callee->getNameAsString())) {
          releases = releases || api->effect == Effect::Release;
          allocates = allocates || api->effect == Effect::Allocate;
        } else if (!walker.program.isLibrary(*callee)) {
          reached.insert(callee);
        }
      });
    }
    return releases && !allocates;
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
  llvm::DenseMap<const FunctionDecl *, unsigned> walksOfTemplate;
  const auto walkEach = [&](auto isDue) {
    for (const FunctionDecl *function : program.functions)
      if (!isKernel(*function) && !isDeviceOnly(*function) && !walker.entered.contains(function) &&
          isDue(*function) &&
          (program.touchesCuda(*function) || Program::passesOnKeptPointer(*function)) &&
          ++walksOfTemplate[&asWritten(*function)] <= mostInstantiations)
        walkFunction(walker, *function);
  };
  walkEach([](const FunctionDecl &function) { return function.isMain(); });
  walkEach([&](const FunctionDecl &function) { return !program.isReferenced(function); });
  for (const CXXRecordDecl *owner : program.owners)
    if (!owner->isAbstract() && !owner->isInvalidDecl() && !isDeviceOnly(*owner->getDestructor()))
      Lifecycle(walker, *owner).walkAll();
  // What is left is called from where no walk went: a callback, or code behind a budget. Callers
  // mostly follow their callees in a file, so they are tried first.
  for (const FunctionDecl *function : llvm::reverse(program.functions))
    if (!walker.entered.contains(function))
      walkEach([&](const FunctionDecl &candidate) { return &candidate == function; });
}

} // namespace warplint
