// Cooperative groups. Where a group's type does not say which threads it has, as with
// `thread_group` or a tile whose parent is `void`, the first bytes of the object do.
#include "engine/evaluate/models/Synchronization.h"

#include "engine/evaluate/models/order/Operations.h"
#include "engine/symbolic/Pointers.h"

namespace warplint {
namespace {

using model::Group;

Term packed(TermPool &terms, GroupShape shape) {
  const Wide kinds = static_cast<Wide>(shape.kind) | (static_cast<Wide>(shape.parentKind) << 8);
  return terms.constant(kinds | (Wide{shape.size} << 16) | (Wide{shape.parentSize} << 32),
                        sizeType);
}

GroupShape unpacked(Term bytes) {
  const Wide bits = bytes.constant().value_or(0);
  return {static_cast<GroupKind>(bits & 0xff), static_cast<GroupKind>((bits >> 8) & 0xff),
          static_cast<uint16_t>(bits >> 16), static_cast<uint16_t>(bits >> 32)};
}

/// Of the group that the call works on.
GroupShape shapeOf(Machine &machine, const Call &call) {
  const GroupShape typed = call.callee->group;
  const bool isOpen = typed.kind == GroupKind::Any ||
                      (typed.kind == GroupKind::Tile && typed.parentKind == GroupKind::None);
  if (!isOpen || (call.callee->isMethodOfGroup && !call.self))
    return typed;
  const Argument &object = call.callee->isMethodOfGroup ? *call.self : call.arguments[0];
  if (object.type->size < sizeType.bytes())
    return typed;
  const GroupShape kept = unpacked(machine.peek(object.value, sizeType));
  return typed.kind == GroupKind::Any || (kept.kind == typed.kind && kept.size == typed.size)
             ? kept
             : typed;
}

Term make(Machine &machine, const Call &call, Group how, GroupShape source) {
  GroupShape made = call.callee->made;
  if (how == Group::MakeOfThread) {
    made = {GroupKind::Tile, GroupKind::Tile, 1, 1};
  } else if (how == Group::Partition && made.kind == GroupKind::Any) {
    const Term size = call.arguments[1].value;
    const bool isRegular = source.kind == GroupKind::Block && size.is(Op::Constant) &&
                           Range{1, warpSize}.contains(size->range);
    if (isRegular)
      made = {GroupKind::Slice, source.kind, static_cast<uint16_t>(size->value)};
    else if (source.kind == GroupKind::Slice || source.kind == GroupKind::Coalesced)
      made = {GroupKind::Coalesced};
  } else if (made.kind == GroupKind::Any ||
             (made.parentKind == GroupKind::None && made.kind == source.kind &&
              made.size == source.size)) {
    made = source;
  }
  const bool makesItsObject = call.self && !call.callee->isMethodOfGroup;
  const Term object = makesItsObject ? call.self->value : call.resultSlot;
  if (!object.exists())
    return {};
  const int64_t size = (makesItsObject ? call.self->type : call.resultType)->size;
  machine.forget(object, machine.terms.constant(size));
  if (size >= sizeType.bytes())
    machine.poke(object, packed(machine.terms, made));
  return object;
}

/// The place of a thread in its group, and of the group among its peers. No term for what is not
/// known.
class Coordinates {
public:
  Coordinates(Machine &machine, GroupShape shape)
      : machine(machine), threads(machine.walk().threads), shape(shape),
        inBlock(rankOf(threads.threadIdx, threads.blockDim)), blockSize(volumeOf(threads.blockDim)),
        size(inBlock.like(shape.size)) {}

  Term number(Group wanted) const {
    switch (shape.kind) {
    case GroupKind::Block:
      return choose(wanted, Group::Rank, inBlock, Group::Size, blockSize);
    case GroupKind::Grid:
      return ofBlocks(wanted, cast(rankOf(threads.blockIdx, threads.gridDim), sizeType),
                      cast(volumeOf(threads.gridDim), sizeType));
    case GroupKind::Cluster:
      return ofBlocks(wanted, OrderModel(machine, 0).rankInCluster(), volumeOf(threads.clusterDim));
    case GroupKind::Slice:
      return choose(wanted, Group::Rank, inBlock % size, Group::Size,
                    binary(Op::Min, blockSize - (inBlock / size * size), size));
    case GroupKind::Tile:
      return ofTile(wanted);
    case GroupKind::Coalesced:
      return wanted == Group::Rank
                 ? machine.terms.symbol(
                       unsignedType, trait::data | trait::lane | trait::varying | trait::laneRank,
                       {}, Range{0, warpSize - 1})
                 : Term();
    default:
      return {};
    }
  }

  Term along(size_t axis, Group wanted) const {
    const bool isCluster = shape.kind == GroupKind::Cluster;
    const bool hasBlocks = isCluster || shape.kind == GroupKind::Grid;
    if (!hasBlocks && shape.kind != GroupKind::Block)
      return {};
    const Term extent = threads.blockDim[axis];
    const Term blocks = (isCluster ? threads.clusterDim : threads.gridDim)[axis];
    const Term block = isCluster ? threads.blockIdx[axis] % blocks : threads.blockIdx[axis];
    switch (wanted) {
    case Group::ThreadIndex:
      return hasBlocks ? (block * extent) + threads.threadIdx[axis] : threads.threadIdx[axis];
    case Group::BlockIndex:
    case Group::GroupIndex:
      return block;
    case Group::ThreadExtent:
      return hasBlocks ? blocks * extent : extent;
    case Group::BlockExtent:
    case Group::GroupExtent:
      return hasBlocks ? blocks : extent;
    default:
      return {};
    }
  }

  /// The lanes of a tile that lies within a warp.
  Term mask() const {
    return binary(Op::Shl, size.like((Wide{1} << shape.size) - 1),
                  inBlock / size * size % warpSize);
  }

private:
  static Term choose(Group wanted, Group first, Term ifFirst, Group second, Term ifSecond) {
    if (wanted == first)
      return ifFirst;
    return wanted == second ? ifSecond : Term();
  }

  Term ofBlocks(Group wanted, Term block, Term blocks) const {
    const Term each = cast(blockSize, block->type);
    if (wanted == Group::Rank || wanted == Group::Size)
      return wanted == Group::Rank ? (block * each) + cast(inBlock, block->type) : blocks * each;
    return choose(wanted, Group::BlockRank, block, Group::Blocks, blocks);
  }

  Term ofTile(Group wanted) const {
    if (wanted == Group::Rank || wanted == Group::Size)
      return wanted == Group::Rank ? inBlock % size : size;
    if (shape.parentKind != GroupKind::Block && shape.parentKind != GroupKind::Tile)
      return {};
    const bool isNested = shape.parentKind == GroupKind::Tile;
    const Term parentSize = isNested ? size.like(shape.parentSize) : blockSize;
    return choose(wanted, Group::MetaRank, (isNested ? inBlock % parentSize : inBlock) / size,
                  Group::MetaSize, (parentSize + size - 1) / size);
  }

  Machine &machine;
  const ThreadSpace &threads;
  GroupShape shape;
  Term inBlock;
  Term blockSize;
  Term size;
};

/// How many neighbouring threads a part of a block has at most; zero for any other group.
int64_t mostThreadsOf(GroupShape shape) {
  return shape.kind == GroupKind::Coalesced ? warpSize : shape.size;
}

Barrier::Scope scopeOf(GroupShape shape) {
  if (shape.kind == GroupKind::Block || shape.kind == GroupKind::Grid)
    return shape.kind == GroupKind::Block ? Barrier::Block : Barrier::Grid;
  return mostThreadsOf(shape) > 0 ? Barrier::Group : Barrier::Unknown;
}

void sync(Machine &machine, GroupShape shape, SiteId site) {
  if (shape.kind != GroupKind::Cluster)
    return machine.synchronize(scopeOf(shape), site, mostThreadsOf(shape),
                               shape.kind == GroupKind::Tile ? Barrier::Whole : Barrier::Partial);
  for (const Signal::Kind kind : {Signal::Arrive, Signal::Wait})
    OrderModel(machine, site).clusterBarrier(kind);
}

/// Any group but a cluster has only one barrier, at which the wait is what counts.
void syncInHalves(Machine &machine, const Call &call, GroupShape shape) {
  if (shape.kind == GroupKind::Cluster)
    OrderModel(machine, call.site)
        .clusterBarrier(call.is(Group::Wait) ? Signal::Wait : Signal::Arrive);
  else if (call.is(Group::Wait))
    sync(machine, shape, call.site);
}

GroupShape shapeOf(Machine &machine, const Argument &group) {
  const GroupKind kind = groupKindOf(group.type->className);
  if (kind == GroupKind::Tile && !group.type->numbers.empty())
    return {kind, GroupKind::None, static_cast<uint16_t>(group.type->numbers[0])};
  return kind == GroupKind::Any ? unpacked(machine.peek(group.value, sizeType)) : GroupShape{kind};
}

Term collective(Machine &machine, const Call &call, GroupShape shape) {
  const int64_t threads = mostThreadsOf(shape);
  if (call.as<model::Warp>() != nullptr && shape.kind == GroupKind::Tile && threads <= warpSize)
    return warpOperation(machine, call, Coordinates(machine, shape).mask(), call.arguments,
                         machine.terms.constant(threads, unsignedType));
  machine.synchronize(threads > 0 ? Barrier::Group : Barrier::Unknown, call.site, threads);
  return exchangedResult(machine, call);
}

Term coordinate(Machine &machine, const Call &call, Group wanted, GroupShape shape) {
  const Coordinates coordinates(machine, shape);
  if (const Term number = coordinates.number(wanted); number.exists())
    return resultOf(machine, call, number);
  if (!coordinates.along(0, wanted).exists() || !call.resultSlot.exists())
    return unknownResult(machine, call);
  for (int64_t axis = 0; axis < 3; ++axis)
    machine.poke(advance(call.resultSlot, axis * unsignedType.bytes()),
                 coordinates.along(axis, wanted));
  return call.resultSlot;
}

} // namespace

Term rankInGroup(Machine &machine, const Argument &group) {
  const GroupShape shape = shapeOf(machine, group);
  return shape.kind == GroupKind::Coalesced ? Term()
                                            : Coordinates(machine, shape).number(Group::Rank);
}

void syncGroup(Machine &machine, const Argument &group, SiteId site) {
  sync(machine, shapeOf(machine, group), site);
}

Term callGroups(Machine &machine, const Call &call) {
  const auto *operation = call.as<Group>();
  if (operation == nullptr && call.as<model::Warp>() == nullptr)
    return {};
  const GroupShape shape = shapeOf(machine, call);
  switch (operation != nullptr ? *operation : Group::Collective) {
  case Group::Make:
  case Group::MakeOfThread:
  case Group::Partition:
    return make(machine, call, *operation, shape);
  case Group::Sync:
    sync(machine, shape, call.site);
    return unknownResult(machine, call);
  case Group::Arrive:
  case Group::Wait:
    syncInHalves(machine, call, shape);
    return unknownResult(machine, call);
  case Group::MapShared:
    return OrderModel(machine, call.site).inBlock(call.arguments[0].value, call.arguments[1].value);
  case Group::Collective:
    return collective(machine, call, shape);
  case Group::Broadcast:
    return collective(machine, call, {GroupKind::Coalesced});
  case Group::Elect: {
    // Which thread is elected is not promised, so no correct program can tell it from the first.
    const Term rank = Coordinates(machine, shape).number(Group::Rank);
    return rank.exists() ? equal(rank, 0) : Term();
  }
  default:
    return coordinate(machine, call, *operation, shape);
  }
}

} // namespace warplint
