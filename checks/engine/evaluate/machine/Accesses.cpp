// Loads, stores and copies: what they do to memory, and the events that they leave.
#include "engine/evaluate/machine/Machine.h"

#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Rewrite.h"

namespace warplint {
namespace {

constexpr int64_t widestAccess = 16;
/// A struct that takes more instructions than this to copy is recorded as one bulk access.
constexpr int64_t mostPieces = 16;
/// No memory lies below it, so an address there is a member or an element of a null pointer.
constexpr Wide firstPage = 4096;

} // namespace

/// Other threads write a kernel's buffers too, so what one thread stored there proves nothing.
bool Machine::tracksContents(ObjectId object) const {
  return !isDevice() || trace.objects[object].space == Space::Local;
}

void Machine::noteColumn(Term address, Term column) {
  const auto [entry, isNew] = columns.try_emplace({address.object(), address[0]}, column);
  if (entry->second != column)
    entry->second = {};
}

Term Machine::columnOf(const Target &target, int64_t width) const {
  const Object &array = trace.objects[target.object];
  if (array.space != Space::Shared || array.extents.size() < 2 || width == 0)
    return {};
  // A field lies some way into its element.
  for (int64_t inside = 0; inside + width <= array.elementSize && inside < mostPieces * width;
       inside += width)
    if (const auto found = columns.find({target.object, target.offset - inside});
        found != columns.end())
      return found->second;
  return {};
}

void Machine::recordAt(const Place &place, Access access) {
  if (muted > 0 || place.site == 0)
    return;
  if (isDevice() && Range{0, firstPage}.contains(place.address->range) &&
      place.address.is(Op::Constant))
    noteAside(current->nullAccesses, place.site);
  access.isVolatile = place.isVolatile;
  access.isSystemWide = place.isSystemWide;
  access.isBlockWide = place.isBlockWide;
  access.isExchange = place.isExchange;
  access.isByMpi = place.isByMpi;
  access.loopDepth = loopDepth;
  for (const Target &target : targetsOf(place.address)) {
    if (access.isBulk && !access.writes())
      unusedLoads.noteRead(target.object, offsetType.range());
    if (tracksContents(target.object) && !memory.region(target.object).isWatched)
      continue;
    const Region &region = memory.region(target.object);
    access.object = region.rank.exists() ? region.twin : target.object;
    access.rank = region.rank;
    access.offset = target.offset;
    access.column = columnOf(target, access.width());
    record(access, place.site, target.guard);
  }
}

void Machine::recordAccess(const Place &place, Access::Kind kind, Term size, bool isBulk) {
  Access access;
  access.kind = kind;
  access.size = size;
  access.isBulk = isBulk;
  recordAt(place, access);
}

void Machine::recordInstruction(const Place &place, Access::Kind kind, int64_t size, Term value) {
  if (muted > 0 || place.site == 0)
    return;
  Access access;
  access.kind = kind;
  access.size = terms.constant(size);
  access.value = value;
  access.alignment = place.isPacked ? 0 : size;
  recordAt(place, access);
}

Term Machine::peek(Term address, ScalarType type) {
  unread.erase(address);
  Term value;
  const auto targets = targetsOf(address);
  for (const Target &target : llvm::reverse(targets)) {
    unusedLoads.noteRead(target.object,
                         {target.offset->range.low, target.offset->range.high + type.bytes() - 1});
    Term one = memory.read(state, target.object, target.offset, type);
    if (type == pointerType)
      one = memory.asPointer(one);
    value = value.exists() ? select(target.guard, one, value) : one;
  }
  return value.exists() ? refined(value) : unknown(type);
}

Term Machine::load(const Place &place, ScalarType type) {
  const Term value = peek(place.address, type);
  recordInstruction(place, Access::Read, type.bytes(), value);
  if (type == pointerType)
    noteFieldRead(place, value);
  if (value.is(Op::Load) && value.hasDirectly(trait::input) &&
      !trace.sites[place.site].text.empty())
    terms.suggestName(value, trace.sites[place.site].text);
  return place.isVolatile && !isDevice() && !value.isAddress() ? unknown(type) : value;
}

void Machine::poke(Term address, Term value) {
  const auto targets = targetsOf(address);
  for (const Target &target : targets) {
    const Region &region = memory.region(target.object);
    if (region.lifetime != Lifetime::Automatic || !target.offset.is(Op::Constant))
      use(value);
    memory.forgetAliases(state, target.object, value->type);
    if (!tracksContents(target.object)) {
      if (!allocations.empty())
        escape(value, 0);
      else if (value.isAddress())
        lend(value);
      // A ticket is still one when another thread reads it.
      memory.region(target.object).origin |= value->traits & trait::ticket;
      memory.forget(state, target.object, trait::data);
      continue;
    }
    noteFilled(target.object);
    Term stored = value;
    if (targets.size() > 1)
      stored = select(target.guard, value,
                      peek(terms.pointer(target.object, target.offset), value->type));
    memory.write(state, target.object, target.offset, stored, value->type.bytes());
  }
  if (targets.empty()) {
    use(value);
    escape(value, 0);
  }
}

void Machine::store(const Place &place, Term value) {
  recordInstruction(place, Access::Write, value->type.bytes(), value);
  if (value->type.bits == pointerType.bits && !allocations.empty())
    noteOverwrite(place, value);
  if (value->type == pointerType && !fields.empty() && muted == 0 && !state.isDead())
    noteFieldWrite(place, value);
  poke(place.address, value);
}

void Machine::copyUnlisted(Term destination, Term source, int64_t size) {
  llvm::SmallVector<Cell> cells;
  for (const Target &from : targetsOf(source)) {
    const Contents *contents = memory.contentsOf(state, from.object);
    const std::optional<Wide> base = from.offset.constant();
    const bool isExact = base && source.is(Op::Pointer);
    const auto begin = static_cast<int64_t>(base.value_or(0));
    for (const Target &to : targetsOf(destination)) {
      const auto hidden = memory.region(from.object).hidden;
      memory.region(to.object).hidden.insert_range(hidden);
      if (contents != nullptr && !isExact)
        for (const Cell &cell : contents->cells)
          memory.hide(to.object, cell.value);
    }
    if (contents != nullptr && isExact)
      for (const Cell &cell : contents->overlapping(begin, begin + size)) {
        const int64_t first = std::max(cell.offset, begin);
        const int64_t length = std::min(cell.end(), begin + size) - first;
        if (cell.isFill ? cell.holdsValue() : length == cell.size)
          cells.push_back({first - begin, length, cell.value, cell.isFill});
      }
  }
  forget(destination, terms.constant(size), trait::data);
  for (const Cell &cell : cells)
    if (cell.isFill)
      fill(advance(destination, cell.offset), terms.constant(cell.size), cell.value);
    else
      poke(advance(destination, cell.offset), cell.value);
}

void Machine::copy(const Place &destination, const Place &source, const TypeInfo &type) {
  if (type.scalar) {
    store(destination, load(source, *type.scalar));
    return;
  }
  llvm::SmallVector<Term, 8> values;
  for (const Leaf &leaf : type.leaves)
    values.push_back(peek(advance(source.address, leaf.offset), leaf.type));
  const int64_t piece = std::min(type.alignment, widestAccess);
  const bool fillsNewLocal = isDevice() && !source.isVolatile && type.leavesAreComplete &&
                             destination.address.is(Op::Pointer) &&
                             destination.address[0].equals(0) &&
                             trace.objects[destination.address.object()].space == Space::Local &&
                             state.find(destination.address.object()) == nullptr;
  for (const auto &[place, kind] :
       {std::pair(source, Access::Read), std::pair(destination, Access::Write)}) {
    if (type.leaves.empty() && type.leavesAreComplete)
      break;
    if (!isDevice() || type.size > mostPieces * piece) {
      recordAccess(place, kind, terms.constant(type.size), true);
      continue;
    }
    Place part = place;
    for (int64_t offset = 0; offset < type.size; offset += piece) {
      part.address = advance(place.address, offset);
      const auto leaf = std::ranges::find(type.leaves, offset, &Leaf::offset);
      const size_t first = current->events.size();
      recordInstruction(part, kind, piece,
                        leaf != type.leaves.end() ? values[leaf - type.leaves.begin()] : Term());
      if (fillsNewLocal && kind == Access::Read)
        for (size_t event = first; event < current->events.size(); ++event)
          unusedLoads.add(destination.address.object(), {offset, offset + piece - 1}, event);
    }
  }
  if (!type.leavesAreComplete)
    copyUnlisted(destination.address, source.address, type.size);
  for (const auto &[leaf, value] : llvm::zip(type.leaves, values))
    poke(advance(destination.address, leaf.offset), value);
}

void Machine::fill(Term address, Term size, Term bytes) {
  for (const Target &target : targetsOf(address)) {
    if (memory.region(target.object).isReadOnly)
      continue;
    if (size.exists())
      memory.forgetAliases(state, target.object, std::nullopt);
    if (!tracksContents(target.object)) {
      memory.forget(state, target.object, trait::data);
      continue;
    }
    noteFilled(target.object);
    const Range start = target.offset->range;
    const Wide end = size.exists() ? start.high + size->range.high : pastAnyObject;
    const bool isExact = address.is(Op::Pointer) && target.offset.is(Op::Constant) &&
                         size.exists() && size.is(Op::Constant);
    memory.fill(state, target.object,
                static_cast<int64_t>(std::max<Wide>(start.low, beforeAnyObject)),
                static_cast<int64_t>(std::min<Wide>(end, pastAnyObject)),
                isExact || !bytes.equals(0) ? bytes : unknown(offsetType));
  }
}

void Machine::forget(Term address, Term size, Traits origin) {
  fill(address, size, unknown(offsetType, origin));
}

void Machine::forgetNumbersIn(Term pointer) {
  llvm::SmallSetVector<ObjectId, 4> buffers;
  buffers.insert_range(objectsIn(pointer));
  for (size_t index = 0; index < buffers.size(); ++index) {
    const ObjectId buffer = buffers[index];
    const Contents *contents = state.find(buffer);
    if (contents == nullptr)
      continue;
    const auto cells = llvm::to_vector(contents->cells);
    memory.forget(state, buffer, trait::data);
    for (const Cell &cell : cells) {
      if (!cell.value.isAddress())
        continue;
      poke(terms.pointer(buffer, cell.offset), cell.value);
      buffers.insert_range(objectsIn(cell.value));
    }
  }
}

void Machine::forgetSharedData() {
  llvm::SmallVector<ObjectId> written;
  for (const State::Entry &entry : state.entries())
    if (!tracksContents(entry.first))
      written.push_back(entry.first);
  for (const ObjectId object : written)
    memory.forget(state, object, trait::data);
}

} // namespace warplint
