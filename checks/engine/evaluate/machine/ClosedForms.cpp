// How each value that a loop carries evolves, going by the study of one iteration.
#include "engine/evaluate/machine/Evolution.h"

#include "engine/symbolic/Assignment.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

constexpr Traits changeable = trait::opaque | trait::carried | trait::input | trait::status;
/// A follower of followers costs a substitution for each link.
constexpr unsigned longestChain = 3;
constexpr unsigned longestReplay = 2048;

std::vector<Term> variablesIn(Term term) {
  return partsOf(term, changeable | trait::address, [](Term part) { return part.isVariable(); });
}

} // namespace

const Carried *Evolution::withPlaceholder(Term term) const {
  const auto found = std::ranges::find(carried, term, &Carried::placeholder);
  return found != carried.end() ? &*found : nullptr;
}

bool Evolution::varies(Term variable) const {
  if (variable.is(Op::Pointer))
    return variable.object() >= firstNewObject;
  if (!variable.is(Op::Symbol) || !variable.has(changeable))
    return false;
  const bool isOld =
      variable->id < firstNewTerm ||
      (!variable.has(trait::opaque | trait::carried) && machine.memory.isInitial(variable));
  return !isOld || staleBytes.contains(variable);
}

bool Evolution::isInvariant(Term term) const {
  return llvm::none_of(variablesIn(term), [&](Term variable) { return varies(variable); });
}

bool Evolution::isClosed(Term studied) const {
  return !studied.isReal() && llvm::all_of(variablesIn(studied), [&](Term variable) {
    const Carried *source = withPlaceholder(variable);
    return source != nullptr ? source->hasClosedForm() : !varies(variable);
  });
}

bool Evolution::isFresh(Term atom) const {
  return !atom.has(trait::rough) && llvm::any_of(variablesIn(atom), [&](Term variable) {
    return variable.is(Op::Load) ? !isInvariant(variable)
                                 : varies(variable) && withPlaceholder(variable) == nullptr;
  });
}

bool Evolution::isKeptOrReplaced(const Carried &one, Term value) const {
  const auto isTimeless = [&](Term term) {
    const auto isPlaceholder = [&](Term part) { return withPlaceholder(part) != nullptr; };
    return !term.has(trait::rough) &&
           (!term.hasDirectly(trait::carried) || llvm::none_of(variablesIn(term), isPlaceholder));
  };
  const auto isFree = [&](Term condition) {
    return llvm::all_of(atomsOf(condition),
                        [&](Term atom) { return isTimeless(atom) || isFresh(atom); });
  };
  if (value->type == boolType) {
    const Term ifFalse = substituted(value, one.placeholder, terms.boolean(false));
    const Term ifTrue = substituted(value, one.placeholder, terms.boolean(true));
    return implies(ifFalse, ifTrue) && isFree(ifFalse) && isFree(ifTrue);
  }
  llvm::SmallSetVector<Term, 8> choices;
  choices.insert(value);
  for (size_t index = 0; index < choices.size(); ++index) {
    const Term choice = choices[index];
    if (choice.is(Op::Select) ? !isFree(choice[0])
                              : choice != one.placeholder && !isTimeless(choice))
      return false;
    if (choice.is(Op::Select))
      choices.insert_range(std::array{choice[1], choice[2]});
  }
  return true;
}

/// A shift has a closed form only as far as the type is wide, so the loop must end by then.
void Evolution::limitShifts(Term test, Term goesOn) {
  const auto lastOf = [](const Carried &one) {
    return one.recurrence ? one.recurrence->lastIteration() : std::nullopt;
  };
  for (const Carried &one : carried) {
    if (!lastOf(one))
      continue;
    const Term atZero = substituted(test, one.placeholder, one.placeholder.like(0));
    const Term atMinusOne = substituted(test, one.placeholder, one.placeholder.like(-1));
    const bool mayStayNegative = one.initial->range.low < 0 && one.next.is(Op::Shr);
    const bool endsAtZero = atZero.isFalse() && (!mayStayNegative || atMinusOne.isFalse());
    // With no other way out, a loop that outlasted the width would never end.
    const bool isOnlyWayOut = goesOn.isTrue() && atZero != test && isInvariant(atZero);
    if (endsAtZero || isOnlyWayOut)
      last = std::min(last, lastOf(one).value_or(last));
  }
  for (Carried &one : carried) {
    if (lastOf(one).value_or(last) >= last)
      continue;
    const Term beyond =
        terms.symbol(offsetType, trait::iteration, {}, Range{*lastOf(one) + 1, *lastOf(one) + 1});
    one.kind = Carried::Opaque;
    if (at(test, beyond).isFalse()) {
      one.kind = Carried::Counter;
      last = *lastOf(one);
    } else {
      one.recurrence.reset();
    }
  }
}

bool Evolution::isFollower(const Carried &one) const {
  const Term first = one.initial.isAddress() ? terms.constant(0) : one.initial;
  const Term afterFirst = substituted(one.next, one.placeholder, first);
  if (afterFirst == one.next)
    return isClosed(one.next);
  // What depends on itself follows only if a second iteration changes nothing more.
  return isInvariant(substituted(one.next, one.placeholder, one.placeholder.like(0))) &&
         llvm::all_of(
             variablesIn(one.next),
             [&](Term variable) { return variable == one.placeholder || !varies(variable); }) &&
         substituted(one.next, one.placeholder, one.next) == one.next;
}

void Evolution::classify(const Ends &ends, Term test, Term goesOn) {
  const auto isNumber = [](const Carried &one) {
    return one.kind == Carried::Opaque && !one.initial.isReal() && one.next.exists();
  };
  for (Carried &one : carried) {
    if (one.kind == Carried::Bytes)
      continue;
    one.next = valueIn(ends.next, one);
    one.atExit = valueIn(ends.finished, one);
    one.atBreak = valueIn(ends.broken, one);
    if (!isNumber(one))
      continue;
    one.recurrence = Recurrence::solve(one.initial.isAddress() ? terms.constant(0) : one.initial,
                                       one.placeholder, one.next, test,
                                       [&](Term term) { return isInvariant(term); });
    if (one.recurrence)
      one.kind = Carried::Counter;
  }
  limitShifts(test, goesOn);
  for (unsigned link = 0; link < longestChain; ++link) {
    llvm::SmallVector<Carried *> followers;
    for (Carried &one : carried)
      if (isNumber(one) && isFollower(one))
        followers.push_back(&one);
    if (followers.empty())
      break;
    for (Carried *one : followers)
      one->kind = Carried::Follower;
  }
}

Term Evolution::valueAt(const Carried &one, Term iteration) const {
  if (one.recurrence)
    return one.recurrence->valueAt(iteration);
  const Term first = one.initial.isAddress() ? terms.constant(0) : one.initial;
  const Term isFirst = less(iteration, 1);
  if (isFirst.isTrue())
    return first;
  return select(isFirst, first, at(substituted(one.next, one.placeholder, first), iteration - 1));
}

Term Evolution::at(Term studied, Term iteration) const {
  Substitution values;
  for (const Term variable : variablesOf(studied, trait::carried))
    if (const Carried *one = withPlaceholder(variable); one != nullptr && one->hasClosedForm())
      values.replace(variable, valueAt(*one, iteration));
  return values(studied);
}

std::vector<Term> Evolution::replay(Term test, Term breaks,
                                    llvm::function_ref<bool(const Carried &)> isWanted) {
  struct Number {
    const Carried *one;
    Wide value;
  };
  std::vector<Number> numbers;
  for (const Carried &one : carried)
    if (one.kind != Carried::Bytes && !one.movesOn() &&
        (one.initial.isAddress() || one.initial.is(Op::Constant)))
      numbers.push_back({&one, one.initial.constant().value_or(0)});
  const auto isOfUse = [&](const Number &number) { return isWanted(*number.one); };
  for (unsigned count = 0; count < longestReplay && llvm::any_of(numbers, isOfUse); ++count) {
    Assignment values;
    for (const auto &[one, value] : numbers)
      values.set(one->placeholder, value);
    const std::optional<Wide> begins = values.evaluate(test);
    const std::optional<Wide> isBroken = begins == 1 ? values.evaluate(breaks) : 0;
    if (!begins || !isBroken)
      break;
    const auto evaluate = [&](Term term) {
      return term.exists() ? values.evaluate(term) : std::nullopt;
    };
    if (begins == 0 || isBroken == 1) {
      std::vector<Term> results;
      for (const Carried &one : carried) {
        const std::optional<Wide> value =
            one.movesOn() ? std::nullopt : evaluate(begins == 0 ? one.atExit : one.atBreak);
        results.push_back(value ? one.restored(one.placeholder.like(*value)) : Term());
      }
      return results;
    }
    std::vector<Number> next;
    for (const Carried &one : carried)
      if (one.kind != Carried::Bytes && !one.movesOn())
        if (const std::optional<Wide> value = evaluate(one.next))
          next.push_back({&one, *value});
    numbers = std::move(next);
    machine.memory.objectsVisited += numbers.size();
  }
  return {};
}

} // namespace warplint
