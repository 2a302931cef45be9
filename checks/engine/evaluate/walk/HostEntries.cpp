#include "engine/evaluate/walk/Entries.h"

#include "engine/evaluate/walk/Allowance.h"
#include "engine/symbolic/Pointers.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {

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
void noteRecord(Walker &walker, Term address, const ir::Parameter &parameter) {
  if (address.is(Op::Pointer))
    walker.machine.trace.objects[address.object()].record = parameter.record.str();
}

SmallVector<Argument, 4> inputsFor(Walker &walker, const ir::Function &function) {
  SmallVector<Argument, 4> arguments;
  for (const ir::Parameter &parameter : function.parameters) {
    const std::string name = parameter.variable->name.str();
    Argument &argument = arguments.emplace_back();
    argument.type = &walker.layout.of(*parameter.type);
    argument.isAddress = parameter.variable->type->isReference || !argument.type->scalar;
    if (argument.isAddress) {
      argument.value = callersObject(walker, name, *argument.type);
      noteRecord(walker, argument.value, parameter);
      continue;
    }
    const ScalarType scalar = argument.type->scalar.value_or(intType);
    const bool countsArguments = function.isMain && scalar == intType;
    const Range range = countsArguments ? Range{1, intType.range().high} : scalar.range();
    argument.value = walker.terms.symbol(scalar, trait::input, name, range);
    if (scalar == pointerType) {
      argument.value = walker.machine.memory.asPointer(argument.value);
      noteRecord(walker, argument.value, parameter);
    }
    if (scalar.kind == ScalarType::Real)
      argument.value = walker.terms.real(scalar);
  }
  return arguments;
}

void callFromOutside(Walker &walker, const ir::Function &function, Term self) {
  const TypeInfo &type = walker.layout.of(*function.result);
  const Term slot = type.scalar || type.size == 0 ? Term() : callersObject(walker, {}, type);
  const Term result = walker.enter(function, self, inputsFor(walker, function), slot, 0);
  walker.machine.use(result);
  // A getter lends a pointer out; only what the object does not hold itself is handed over.
  if (!self.exists())
    walker.machine.escape(result, 0);
  else if (result.has(trait::address))
    walker.machine.poke(callersObject(walker, {}, type), result);
}

/// Walks constructor, method and destructor, so that a library with no `main` is covered. The class
/// expects its users to call its openers and closers, unless its constructor or destructor does.
class Lifecycle {
public:
  Lifecycle(Walker &walker, const ir::Owner &owner)
      : walker(walker), owner(owner), destructor(*owner.type->destructor) {
    Program &program = walker.program;
    for (const ir::Function *constructor : owner.constructors)
      if (const ir::Function &definition = program.definitionOf(*constructor); definition.body)
        constructors.push_back(&definition);
    if (!owner.declaresConstructor)
      constructors.assign(1, constructors.empty() ? nullptr : constructors.front());
    for (const ir::Function *method : owner.methods)
      if (program.touchesCuda(*method))
        if (const ir::Function &definition = program.definitionOf(*method); definition.body)
          (!method->isConst && roleOf(program, definition) == MethodRole::Closer ? closers
                                                                                 : methods)
              .push_back(&definition);
    const auto tornDown = program.reachedFrom(destructor);
    llvm::erase_if(closers, [&](const ir::Function *closer) { return tornDown.contains(closer); });
  }

  void walkAll() {
    if (constructors.empty())
      return;
    Allowance allowance(walker.steps, assuredLives, stepsPerClass);
    std::vector<const ir::Function *> skipped;
    const auto live = [&](const ir::Function *constructor, const ir::Function *method) {
      if (allowance.allowsAnother())
        allowance.spendOn([&] { walk(constructor, method); });
      else
        skipped.push_back(method != nullptr ? method : constructor);
    };
    for (const ir::Function *constructor : constructors)
      if (constructor != nullptr && walker.program.touchesCuda(*constructor))
        live(constructor, nullptr);
    const ir::Function *first = constructors.front();
    const auto setUp = first != nullptr ? walker.program.reachedFrom(*first) : Program::Functions();
    for (const ir::Function *method : methods)
      if (!setUp.contains(method) || roleOf(walker.program, *method) != MethodRole::Opener)
        live(first, method);
    if (!skipped.empty())
      walker.machine.trace.skipped.push_back(
          {Reason::Cap,
           llvm::formatv("the steps did not last to walk {0} as part of an object's life",
                         listOf(skipped)),
           walker.ownSiteOf(skipped.front()->site)});
  }

private:
  void walk(const ir::Function *constructor, const ir::Function *method) {
    walker.run(Walk::Lifecycle, method != nullptr ? *method : *constructor, [&] {
      Machine &machine = walker.machine;
      const ir::Type &type = *owner.type;
      const Term self = machine.newVariable("this", walker.layout.of(type), 0);
      walker.active->self = self;
      if (constructor != nullptr)
        callFromOutside(walker, *constructor, self);
      else
        for (const ir::Initializer &member : owner.defaults)
          walker.initialize(self, member);
      if (method != nullptr)
        callFromOutside(walker, *method, self);
      for (const ir::Function *closer : closers)
        callFromOutside(walker, *closer, self);
      const SiteId site = walker.ownSiteOf(destructor.site);
      walker.destroy(self, type, site);
      machine.state.erase(self.object());
      machine.findLost(0, Lose::Destructor, site);
    });
  }

  Walker &walker;
  const ir::Owner &owner;
  const ir::Function &destructor;
  std::vector<const ir::Function *> constructors;
  std::vector<const ir::Function *> methods;
  std::vector<const ir::Function *> closers;
};

} // namespace

void walkFunction(Walker &walker, const ir::Function &function) {
  walker.run(function.isMain ? Walk::Main : Walk::Function, function, [&] {
    const Term self = function.hasObject
                          ? callersObject(walker, "this", walker.layout.of(*function.owner))
                          : Term();
    callFromOutside(walker, function, self);
  });
}

MethodRole roleOf(Program &program, const ir::Function &function) {
  bool releases = false;
  bool allocates = false;
  for (const ir::Function *callee : program.reachedFrom(function)) {
    const ApiCall *api = findApiCall(callee->name.view());
    releases = releases || (api != nullptr && api->effect == Effect::Release);
    allocates = allocates || (api != nullptr && api->effect == Effect::Allocate);
  }
  if (releases == allocates)
    return MethodRole::Other;
  return releases ? MethodRole::Closer : MethodRole::Opener;
}

void walkHostCode(Walker &walker) {
  Program &program = walker.program;
  llvm::DenseMap<const ir::Function *, Allowance> allowances;
  const auto isLeft = [&](const ir::Function &function) {
    return !function.isKernel && !function.isDeviceOnly && !walker.entered.contains(&function) &&
           (program.touchesCuda(function) || function.passesOnKeptPointer);
  };
  const auto walkIfLeft = [&](const ir::Function &function) {
    if (!isLeft(function))
      return;
    Allowance &allowance =
        allowances
            .try_emplace(function.written, walker.steps, assuredInstantiations, stepsPerTemplate)
            .first->second;
    if (allowance.allowsAnother())
      allowance.spendOn([&] { walkFunction(walker, function); });
  };
  for (const ir::Function *function : program.module.functions)
    if (function->isMain)
      walkIfLeft(*function);
  for (const ir::Function *function : program.module.functions)
    if (!function->isReferenced)
      walkIfLeft(*function);
  for (const ir::Owner &owner : program.module.owners)
    if (owner.type->destructor)
      Lifecycle(walker, owner).walkAll();
  // What is left is called from where no walk went: a callback, or code behind a budget. Callers
  // mostly follow their callees in a file, so they are tried first.
  for (const ir::Function *function : llvm::reverse(program.module.functions))
    walkIfLeft(*function);

  llvm::MapVector<const ir::Function *, std::vector<const ir::Function *>> skipped;
  llvm::DenseMap<const ir::Function *, size_t> totals;
  for (const ir::Function *function : program.module.functions) {
    ++totals[function->written];
    if (isLeft(*function))
      skipped[function->written].push_back(function);
  }
  for (const auto &[written, instantiations] : skipped)
    noteSkippedInstances(walker, instantiations, totals[written]);
}

} // namespace warplint
