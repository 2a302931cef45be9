// Vectors, smart pointers and iterators. A container is modelled as a pointer to its buffer,
// followed, for a vector, by its length.
#include "engine/evaluate/models/Call.h"

#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

constexpr int64_t lengthOffset = 8;
constexpr int64_t longestCopiedList = 32;

class Vector {
public:
  Vector(Machine &machine, const Call &call, Term self)
      : machine(machine), call(call), self(self), element(*call.element) {}

  Term run() {
    if (call.isConstructor || call.name == "operator=" || call.name == "assign")
      return assign();
    if (call.name.starts_with("~"))
      return self;
    if (const Term result = inspect(); result.exists())
      return result;
    return change();
  }

private:
  Term data(Term vector) { return machine.peek(vector, pointerType); }
  Term length(Term vector) { return machine.peek(advance(vector, lengthOffset), sizeType); }
  Term elementAt(Term index) { return advance(data(self), toOffset(index) * element.size); }
  Term argument(size_t index) { return scalarOf(machine, call.arguments[index]); }

  bool takesCount() const {
    const std::optional<ScalarType> type =
        call.arguments.empty() ? std::nullopt : call.arguments[0].type->scalar;
    return type && type != pointerType;
  }

  void set(Term buffer, Term count) {
    machine.poke(self, buffer);
    machine.poke(advance(self, lengthOffset), cast(count, sizeType));
  }

  /// A buffer that may grow has no size that an access could be held to.
  Term newBuffer(Term count = {}) {
    Object object;
    // An allocator of the program's own may well give pinned or managed memory.
    const std::vector<std::string> &arguments = call.self->type->classArguments;
    object.space =
        !arguments.empty() && arguments.back() == "allocator" ? Space::Host : Space::Unknown;
    object.site = call.site;
    if (count.exists())
      object.size = toOffset(count) * element.size;
    return machine.terms.pointer(machine.memory.create(object, Lifetime::Dynamic, trait::data));
  }

  /// The buffer that replaces `old` keeps its pointers, at places that are no longer known.
  Term regrown(Term old, Term count = {}) {
    const Term buffer = newBuffer(count);
    inherit(buffer, old);
    return buffer;
  }

  void inherit(Term buffer, Term from) {
    const auto id = buffer.object();
    for (const Target &source : targetsOf(from)) {
      const auto hidden = machine.memory.region(source.object).hidden;
      machine.memory.region(id).hidden.insert_range(hidden);
      if (const Contents *contents = machine.state.find(source.object))
        for (const Cell &cell : contents->cells)
          machine.memory.hide(id, cell.value);
    }
    machine.forget(buffer, {}, trait::data);
  }

  void assignFrom(Term first, Term count, bool isList) {
    const Term buffer = newBuffer(count);
    machine.recordAccess({first, call.site}, Access::Read, toOffset(count) * element.size, true);
    if (isList && count.is(Op::Constant) && count->value <= longestCopiedList)
      for (int64_t at = 0; at < count->value * element.size; at += element.size)
        machine.copy({advance(buffer, at)}, {advance(first, at)}, element);
    else
      inherit(buffer, first);
    set(buffer, count);
  }

  Term assign() {
    const Argument *first = call.arguments.empty() ? nullptr : call.arguments.data();
    const bool takesPointers =
        first != nullptr && first->type->scalar == pointerType && call.arguments.size() > 1;
    if (first == nullptr) {
      set(newBuffer(), machine.terms.constant(0));
    } else if (takesCount()) {
      const Term count = argument(0);
      set(newBuffer(count), count);
    } else if (takesPointers) {
      const Term begin = argument(0);
      assignFrom(begin, toOffset(argument(1) - begin) / element.size, false);
    } else if (call.isMove) {
      const Term buffer = data(first->value);
      set(buffer, length(first->value));
    } else if (first->type == call.self->type || first->type->leaf("._M_len") != nullptr) {
      const Term buffer = data(first->value);
      assignFrom(buffer, length(first->value), true);
    } else {
      return unmodelled();
    }
    return self;
  }

  Term inspect() {
    const llvm::StringRef name = call.name;
    if (name == "size" && element.size > 1 && !length(self).is(Op::Constant))
      machine.elementCounts.insert(toOffset(length(self)));
    if (name == "size" || name == "empty")
      return name == "size" ? length(self) : equal(length(self), 0);
    if (!call.arguments.empty())
      return name == "operator[]" || name == "at" ? elementAt(argument(0)) : Term();
    if (name == "data" || name == "front")
      return data(self);
    if (name == "back")
      return elementAt(length(self) - 1);
    const bool isEnd = name == "end" || name == "cend";
    if ((isEnd || name == "begin" || name == "cbegin") && call.resultSlot.exists()) {
      machine.poke(call.resultSlot, isEnd ? elementAt(length(self)) : data(self));
      return call.resultSlot;
    }
    return {};
  }

  Term change() {
    const llvm::StringRef name = call.name;
    const Term count = length(self);
    const bool appendsCopy = (name == "push_back" || name == "emplace_back") &&
                             call.arguments.size() == 1 && call.arguments[0].type == &element &&
                             element.scalar;
    if (appendsCopy) {
      const Term value = argument(0);
      for (const Target &buffer : targetsOf(data(self)))
        machine.trace.objects[buffer.object].size = {};
      const Term slot = elementAt(count);
      machine.poke(slot, value);
      set(data(self), count + 1);
      return slot;
    }
    if (name == "resize" && takesCount()) {
      const Term wanted = argument(0);
      set(regrown(data(self), wanted), wanted);
      return self;
    }
    if (name == "clear" || name == "reserve") {
      set(name == "clear" ? regrown(data(self)) : data(self),
          name == "clear" ? count.like(0) : count);
      for (const Target &buffer : targetsOf(data(self)))
        machine.trace.objects[buffer.object].size = {};
      return self;
    }
    return unmodelled();
  }

  Term unmodelled() {
    for (const Argument &given : call.arguments) {
      machine.escape(given.value, call.site);
      if (given.isWritable)
        machine.forgetReachable(given.value);
    }
    if (!call.isConstructor)
      machine.escape(data(self), call.site);
    if (call.isConstructor || call.self->isWritable)
      set(newBuffer(), machine.unknown(sizeType));
    return call.isConstructor ? self : unknownResult(machine, call);
  }

  Machine &machine;
  const Call &call;
  Term self;
  const TypeInfo &element;
};

/// Whatever a smart pointer adopts is its deleter's business from then on.
Term smartPointer(Machine &machine, const Call &call, Term self) {
  const llvm::StringRef name = call.name;
  if (call.isConstructor || name == "reset" || name == "operator=") {
    for (const Argument &argument : call.arguments)
      machine.escape(argument.value, call.site);
    Term held = machine.terms.constant(0, pointerType);
    if (!call.arguments.empty()) {
      const Argument &first = call.arguments.front();
      held = first.type->scalar ? scalarOf(machine, first) : machine.peek(first.value, pointerType);
    }
    machine.poke(self, machine.memory.asPointer(held));
    return self;
  }
  const Term held = machine.peek(self, pointerType);
  if (name == "get" || name == "operator->" || name == "operator*")
    return held;
  if (name == "operator bool")
    return toBool(held);
  if (name == "operator[]" && call.resultType->size > 0)
    return advance(held, toOffset(scalarOf(machine, call.arguments[0])) * call.resultType->size);
  if (name == "release") {
    machine.poke(self, machine.terms.constant(0, pointerType));
    return held;
  }
  return {};
}

/// Thrust's vectors are kept as std::vector is. Its pointers, references and iterators each wrap a
/// raw pointer.
Term thrustFunction(Machine &machine, const Call &call) {
  const llvm::StringRef name = call.name;
  const auto wrap = [&](Term pointer) {
    if (!call.resultSlot.exists() || call.resultType->size != pointerType.bytes())
      return Term();
    machine.poke(call.resultSlot, pointer);
    return call.resultSlot;
  };
  if (!call.self) {
    const bool converts =
        (name == "raw_pointer_cast" || name == "device_pointer_cast") && call.arguments.size() == 1;
    const Argument *given = converts ? call.arguments.data() : nullptr;
    const Term pointer =
        given == nullptr
            ? Term()
            : (given->isAddress ? machine.peek(given->value, pointerType) : given->value);
    return pointer.exists() && call.resultType->scalar != pointerType ? wrap(pointer) : pointer;
  }
  const Term self = call.self->value;
  const bool isVector = call.owner == "vector_base" || call.owner == "device_vector";
  if (!isVector) {
    const bool isPointer =
        call.self->type->size == pointerType.bytes() && (name == "get" || name == "operator&");
    const Term pointer = isPointer ? machine.peek(self, pointerType) : Term();
    return pointer.exists() && call.resultType->scalar != pointerType ? wrap(pointer) : pointer;
  }
  if (call.element == nullptr || call.element->size == 0)
    return {};
  const auto isNumber = [](const Argument &one) {
    return one.type->scalar && one.type->scalar != pointerType;
  };
  if (call.isConstructor && call.owner == "device_vector" && !call.arguments.empty() &&
      isNumber(call.arguments[0])) {
    const Term count = toOffset(scalarOf(machine, call.arguments[0]));
    Object buffer;
    buffer.space = llvm::is_contained(call.self->type->classArguments, "device_allocator")
                       ? Space::Device
                       : Space::Unknown;
    buffer.site = call.site;
    buffer.size = count * call.element->size;
    const ObjectId id = machine.memory.create(buffer, Lifetime::Dynamic, trait::data);
    machine.memory.region(id).isWatched = true;
    machine.poke(self, machine.terms.pointer(id));
    machine.poke(advance(self, lengthOffset), cast(count, sizeType));
    return self;
  }
  if (name == "size")
    return machine.peek(advance(self, lengthOffset), sizeType);
  if (name == "data" || name == "begin")
    return wrap(machine.peek(self, pointerType));
  if (name == "end")
    return unknownResult(machine, call);
  if (name != "operator[]")
    return {};
  // Reading or writing through the reference is a blocking copy.
  machine.record(Unseen(), call.site);
  return wrap(advance(machine.peek(self, pointerType),
                      toOffset(scalarOf(machine, call.arguments[0])) * call.element->size));
}

/// libstdc++ compares and subtracts vector iterators in free functions.
Term iteratorOperator(Machine &machine, const Call &call) {
  const auto isIterator = [](const Argument &argument) {
    return argument.type->leaves.size() == 1 && argument.type->leaf("._M_current") != nullptr;
  };
  if (call.arguments.size() != 2 || !llvm::all_of(call.arguments, isIterator))
    return {};
  const Term left = machine.peek(call.arguments[0].value, pointerType);
  const Term right = machine.peek(call.arguments[1].value, pointerType);
  if (call.name == "operator==" || call.name == "operator!=")
    return call.name == "operator==" ? equal(left, right) : !equal(left, right);
  return call.name == "operator<" ? less(left, right) : Term();
}

} // namespace

Term callContainer(Machine &machine, const Call &call) {
  if (call.library == Library::Thrust && !machine.isDevice())
    return thrustFunction(machine, call);
  if (call.library != Library::Standard)
    return {};
  if (!call.self)
    return iteratorOperator(machine, call);
  const Term self = call.self->value;
  if (call.owner == "type_info" && (call.name == "operator==" || call.name == "operator!=") &&
      call.arguments.size() == 1) {
    const Term isSame = equal(self, call.arguments[0].value);
    return call.name == "operator==" ? isSame : !isSame;
  }
  constexpr int64_t vectorBytes = 24; // vector<bool> is larger, and packs its elements
  if (call.owner == "vector" && call.element != nullptr && call.element->size > 0 &&
      call.self->type->size == vectorBytes)
    return Vector(machine, call, self).run();
  if (call.owner == "unique_ptr" || call.owner == "shared_ptr" ||
      llvm::StringRef(call.owner).starts_with("__shared_ptr"))
    return smartPointer(machine, call, self);
  return {};
}

} // namespace warplint
