#include "engine/evaluate/walk/Entries.h"

#include "engine/evaluate/walk/Allowance.h"

#include <llvm/Support/FormatVariadic.h>

namespace warplint {
namespace {

// For the lives of one class.
constexpr size_t assuredLives = 27;
constexpr uint64_t stepsPerClass = 1'000'000;

bool onlyDeletes(Program &program, const ir::Function &function) {
  const ir::Effects &effects = program.definitionOf(function).effects;
  return effects.deletesObjects && !effects.makesObjects &&
         !program.hasEffect(function, Effect::Allocate);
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
    const bool destructorFrees =
        program.hasEffect(destructor, Effect::Release) || onlyDeletes(program, destructor);
    for (const ir::Function *method : owner.methods) {
      // What a deleted object frees may lie behind a virtual destructor.
      const bool deletes = !destructorFrees && onlyDeletes(program, *method);
      if (!deletes && !program.touchesCuda(*method))
        continue;
      const ir::Function &definition = program.definitionOf(*method);
      const bool closes = deletes || roleOf(program, definition) == MethodRole::Closer;
      if (definition.body)
        (closes && !method->isConst ? closers : methods).push_back(&definition);
    }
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

MethodRole roleOf(Program &program, const ir::Function &function) {
  const bool releases = program.hasEffect(function, Effect::Release);
  const bool allocates = program.hasEffect(function, Effect::Allocate);
  if (releases == allocates)
    return MethodRole::Other;
  return releases ? MethodRole::Closer : MethodRole::Opener;
}

void walkLivesOf(Walker &walker, const ir::Owner &owner) { Lifecycle(walker, owner).walkAll(); }

} // namespace warplint
