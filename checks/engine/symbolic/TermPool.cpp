#include "engine/symbolic/TermPool.h"

#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cassert>

namespace warplint {
namespace {

/// Hashes and ciphers in unrolled loops build terms that no check can use.
constexpr uint32_t deepestTerm = 60;
constexpr Wide lanesPerWarp = 32;
constexpr Wide noValue = 0;

uint8_t deeper(uint8_t depth) { return llvm::SaturatingAdd<uint8_t>(depth, 1); }

/// Its highest bit is clear, so that it matches no marker of an empty slot.
uint32_t mix(std::initializer_list<uint64_t> words) {
  uint64_t hash = 0;
  for (const uint64_t word : words)
    hash = (llvm::rotl(hash, 26) ^ word) * 0x9E3779B97F4A7C15;
  return hash >> 33;
}

template <typename NodeOrDraft> uint32_t hashOf(const NodeOrDraft &node) {
  const auto idOf = [&](size_t operand) -> uint64_t {
    return node.operands[operand].exists() ? node.operands[operand]->id : 0;
  };
  return mix(
      {(static_cast<uint64_t>(node.op) << 40) + (uint64_t{node.type.bits} << 32) + node.traits,
       static_cast<uint64_t>(node.value), (idOf(0) << 32) + idOf(1), idOf(2)});
}

/// The same for all lanes of a warp, and a multiple of its size.
bool isWholeWarps(Term term) {
  term = withoutCasts(term);
  if (term.is(Op::Add))
    return isWholeWarps(term[0]) && isWholeWarps(term[1]);
  return term.is(Op::Constant) ? term->value % lanesPerWarp == 0
                               : term.is(Op::Mul) && term.isWarpUniform() &&
                                     (isWholeWarps(term[0]) || isWholeWarps(term[1]));
}

/// `threadIdx.x` plus whole warps, in a block whose rows are whole warps.
bool countsLanes(Term term) {
  term = withoutCasts(term);
  if (term.is(Op::Add))
    return term[0].isWarpUniform() ? isWholeWarps(term[0]) && countsLanes(term[1])
                                   : isWholeWarps(term[1]) && countsLanes(term[0]);
  return term.is(Op::Symbol) && term.has(trait::threadX) &&
         (term->range.high + 1) % lanesPerWarp == 0;
}

/// True for `threadIdx.x / 32` and its kin.
bool numbersWarps(Op op, Term dividend, Term divisor) {
  if (!divisor.is(Op::Constant) || !dividend.has(trait::threadX) || !countsLanes(dividend))
    return false;
  return op == Op::Shr ? divisor->value >= 5 : divisor->value % lanesPerWarp == 0;
}

} // namespace

TermPool::TermPool() : falseTerm(constant(0, boolType)), trueTerm(constant(1, boolType)) {}

const Range &TermPool::shared(const Range &range) {
  const uint32_t hash = mix({static_cast<uint64_t>(range.low), static_cast<uint64_t>(range.high)});
  const auto matches = [&](uint32_t index) { return ranges[index] == range; };
  const auto [slot, isNew] = internedRanges.insert_as({hash, ranges.size()}, Search{hash, matches});
  return isNew ? ranges.emplace_back(range) : ranges[slot->second];
}

const Node *TermPool::add(const Draft &draft) {
  const Range &range = shared(draft.range);
  const Wide &other = draft.op == Op::Constant ? range.low : noValue;
  const Wide &value =
      draft.op == Op::Pointer ? objects[static_cast<ObjectId>(draft.value)].number : other;
  nodes.push_back({draft.op, draft.type, draft.depth, draft.traits, draft.directTraits, nextId(),
                   value, range, draft.operands, this});
  return &nodes.back();
}

Term TermPool::intern(const Draft &draft) {
  const auto matches = [&](uint32_t id) {
    const Node &node = nodes[id];
    return draft.operands == node.operands && draft.op == node.op && draft.type == node.type &&
           draft.traits == node.traits && draft.directTraits == node.directTraits &&
           draft.value == node.value;
  };
  const uint32_t hash = hashOf(draft);
  const auto [slot, isNew] = interned.insert_as({hash, nextId()}, Search{hash, matches});
  return Term(isNew ? add(draft) : &nodes[slot->second]);
}

void TermPool::discardFrom(uint32_t id) {
  for (; nodes.size() > id; nodes.pop_back(), ++discarded)
    interned.erase({hashOf(nodes.back()), nodes.back().id});
}

Term TermPool::constant(Wide value, ScalarType type) {
  Draft node{Op::Constant, type, 0};
  node.value = type.wrap(value);
  node.range = {node.value, node.value};
  return intern(node);
}

Term TermPool::symbol(ScalarType type, Traits traits, std::string name,
                      std::optional<Range> range) {
  if (type.kind == ScalarType::Real)
    return real(type, traits, traits & trait::unknown);
  if (range && range->low == range->high)
    return constant(range->low, type);
  Draft node{Op::Symbol, type, traits};
  node.range = range.value_or(node.range);
  const Term term(add(node));
  if (!name.empty())
    names[term] = std::move(name);
  return term;
}

Term TermPool::derived(ScalarType type, llvm::ArrayRef<Term> sources, Traits extra) {
  Traits all = extra;
  Traits direct = extra;
  for (const Term source : sources) {
    all |= source->traits;
    direct |= source->directTraits;
  }
  if (type.kind == ScalarType::Real)
    return real(type, all, direct);
  // What comes of data alone is data. With an index mixed in, it may well be a guard.
  constexpr Traits steering =
      trait::anyThread | trait::anyBlock | trait::iteration | trait::unknown;
  const bool isData = (direct & trait::data) != 0 && (direct & steering) == 0;
  constexpr Traits inherited = trait::lane | trait::varying | trait::rolled | trait::carried |
                               trait::rough | trait::exchanged | trait::rounded;
  return symbol(type, (all & inherited) | (isData ? trait::data : trait::unknown));
}

Term TermPool::load(ScalarType type, Term contents, Term offset) {
  const Traits all = contents->traits | offset->traits;
  if (type.kind == ScalarType::Real)
    return real(type, all, contents->traits & trait::opaque);
  Draft node{Op::Load, type, contents->traits};
  node.traits = all & ~trait::address;
  node.operands = {contents, offset, Term()};
  node.depth = deeper(offset->depth);
  return intern(node);
}

Term TermPool::real(ScalarType type, Traits traits, Traits directTraits) {
  Draft node{Op::Real, type, (traits | trait::data) & ~(trait::address | trait::status)};
  node.directTraits = (directTraits | trait::data) & node.traits;
  return intern(node);
}

Term TermPool::boundedReal(Term data, Term low, Term high) {
  Draft node{Op::Real, data->type, data->traits, data->directTraits};
  node.operands = {Term(), low, high};
  return intern(node);
}

Term TermPool::ratio(ScalarType type, Term numerator, Term denominator) {
  return make(Op::Real, type, type.range(), numerator, denominator);
}

void TermPool::declareObject(ObjectId object, Term isPresent, Traits traits) {
  objects.resize(std::max<size_t>(objects.size(), object + 1));
  objects[object] = {object, isPresent, {}, traits};
}

Term TermPool::pointer(ObjectId object, Term offset) {
  assert(object < objects.size() && offset->type == offsetType);
  Draft node{Op::Pointer, pointerType, trait::address | objects[object].traits};
  node.value = object;
  node.traits |= offset->traits;
  node.directTraits |= offset->directTraits;
  node.operands[0] = offset;
  node.depth = offset->depth;
  if (!offset.equals(0))
    return intern(node);
  Term &start = objects[object].start;
  if (!start.exists())
    start = Term(add(node));
  return start;
}

const std::string &TermPool::nameOf(Term variable) const {
  static const std::string none;
  const auto found = names.find(variable);
  return found == names.end() ? none : found->second;
}

void TermPool::suggestName(Term variable, const std::string &name) {
  names.try_emplace(variable, name);
}

Term TermPool::make(Op op, ScalarType type, Range range, Term first, Term second, Term third) {
  assert(range.low <= range.high && type.range().contains(range));
  assert(op != Op::Select || first->type == boolType);
  Draft node{op, type, 0};
  node.range = range;
  node.operands = {first, second, third};
  for (const Term operand : node.operands) {
    if (!operand.exists())
      continue;
    node.traits |= operand->traits;
    node.directTraits |= operand->directTraits;
    node.depth = std::max(node.depth, operand->depth);
  }
  if ((op == Op::Div || op == Op::Shr) && numbersWarps(op, first, second)) {
    node.traits &= ~trait::lane;
    node.directTraits &= ~trait::lane;
  }
  if (op == Op::Select && (node.traits & trait::shuffled) != 0 && first.has(trait::lane))
    node.traits |= trait::filtered;
  const bool mayGrowDeep = type.kind == ScalarType::Bool || type.kind == ScalarType::Pointer;
  if (!mayGrowDeep)
    node.depth = deeper(node.depth);
  if (!mayGrowDeep && node.depth > deepestTerm && (node.traits & trait::status) == 0)
    return tooDeep.emplace_back(
        derived(type, {first, second.exists() ? second : first, third.exists() ? third : first}));
  return intern(node);
}

Term Term::like(Wide value) const { return pool().constant(value, node->type); }

} // namespace warplint
