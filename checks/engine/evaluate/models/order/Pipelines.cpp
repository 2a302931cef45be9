// `cuda::pipeline`. One of a thread counts batches of copies. One of a block is a ring of stages,
// each with a barrier that producers fill and one that consumers free.
#include "engine/evaluate/models/order/Operations.h"

#include "engine/evaluate/models/Synchronization.h"

#include <llvm/Support/SaveAndRestore.h>

namespace warplint {
namespace {

using model::Pipeline;

// A thread's own pipeline is two bytes, which count its commits and its waits.
constexpr ScalarType countType{ScalarType::Unsigned, 8};
// A block's holds the address of this record, which is not the library's own layout.
enum Field : uint8_t { State = 0, Stages = 8, Head = 12, Tail = 16, RecordBytes = 20 };
constexpr int64_t barrierBytes = 8;
/// The value of `cuda::pipeline_role::producer`.
constexpr Wide producerRole = 0;

bool isOfThread(const TypeInfo &pipeline) { return pipeline.size < pointerType.bytes(); }

void stepThread(Machine &machine, const Call &call, Pipeline kind, Term pipeline) {
  OrderModel order(machine, call.site);
  const Term head = machine.peek(pipeline, countType);
  const Term tail = machine.peek(advance(pipeline, 1), countType);
  if (kind == Pipeline::Commit) {
    order.commit(Engine::Copy);
    machine.poke(pipeline, head + 1);
  } else if (kind == Pipeline::WaitPrior) {
    order.wait(Engine::Copy, machine.terms.constant(call.callee->number));
    machine.poke(advance(pipeline, 1), head - call.callee->number);
  } else if (kind == Pipeline::Wait) {
    const Term hasBatch = !equal(head, tail);
    machine.poke(advance(pipeline, 1), select(hasBatch, tail + 1, tail));
    const llvm::SaveAndRestore path(machine.state.path);
    machine.assume(hasBatch);
    order.wait(Engine::Copy, head - tail - 1);
  } else if (kind == Pipeline::CommitTo) {
    order.deliverCopies(call.arguments[1].value);
  }
}

Term barrierOf(Term state, Term stage, bool isFilled) {
  return advance(state, ((toOffset(stage) * 2) + (isFilled ? 0 : 1)) * barrierBytes);
}

void stepBlock(Machine &machine, const Call &call, Pipeline kind, Term pipeline) {
  OrderModel order(machine, call.site);
  const Term record = machine.peek(pipeline, pointerType);
  const Term stages = machine.peek(advance(record, Stages), unsignedType);
  const bool produces = kind == Pipeline::Acquire || kind == Pipeline::Commit;
  const Term counter = advance(record, produces ? Head : Tail);
  const Term count = machine.peek(counter, unsignedType);
  const Term barrier = barrierOf(machine.peek(advance(record, State), pointerType), count % stages,
                                 kind == Pipeline::Commit || kind == Pipeline::Wait);
  if (kind == Pipeline::Acquire || kind == Pipeline::Wait)
    return order.signal(Signal::Wait, barrier, ((count / stages) + (produces ? 1 : 0)) % 2);
  if (produces)
    order.deliverCopies(barrier);
  order.signal(Signal::Arrive, barrier);
  machine.poke(counter, count + 1);
}

/// `make_pipeline(group, state [, producers or role])`.
Term makeForBlock(Machine &machine, const Call &call) {
  const llvm::ArrayRef<Argument> arguments = call.arguments;
  const Term rank = rankInGroup(machine, arguments[0]);
  if (!rank.exists() || arguments[1].pointee == nullptr || arguments[1].pointee->numbers.size() < 2)
    return {};
  const int64_t stages = arguments[1].pointee->numbers[1];
  const Term state = arguments[1].value;
  Term produces = machine.terms.boolean(true);
  Term consumes = produces;
  if (arguments.size() > 2) {
    const Term given = arguments[2].value;
    produces = given->type == sizeType ? less(rank, given) : equal(given, producerRole);
    consumes = !produces;
  }
  OrderModel order(machine, call.site);
  const auto signalAll = [&](Signal::Kind kind, bool isFilled, Term who) {
    const llvm::SaveAndRestore path(machine.state.path);
    machine.assume(who);
    for (int64_t stage = 0; stage < stages; ++stage)
      order.signal(kind, barrierOf(state, machine.terms.constant(stage), isFilled),
                   machine.terms.constant(kind == Signal::Join ? 1 : 0));
  };
  for (const bool isFilled : {true, false})
    signalAll(Signal::Init, isFilled, equal(rank, 0));
  syncGroup(machine, arguments[0], call.site);
  signalAll(Signal::Join, true, produces);
  signalAll(Signal::Join, false, consumes);
  syncGroup(machine, arguments[0], call.site);

  const Term record = machine.newVariable({}, {.size = RecordBytes}, 0, Lifetime::Dynamic);
  machine.poke(advance(record, State), state);
  machine.poke(advance(record, Stages), machine.terms.constant(stages, unsignedType));
  for (const Field counter : {Head, Tail})
    machine.poke(advance(record, counter), machine.terms.constant(0, unsignedType));
  machine.poke(call.resultSlot, record);
  return call.resultSlot;
}

} // namespace

Term callPipeline(Machine &machine, const Call &call) {
  const auto *kind = call.as<Pipeline>();
  if (kind == nullptr || (*kind == Pipeline::Make && !call.resultSlot.exists()))
    return {};
  if (*kind == Pipeline::Make && !call.arguments.empty())
    return makeForBlock(machine, call);
  if (*kind == Pipeline::Make) {
    for (const int64_t offset : {0, 1})
      machine.poke(advance(call.resultSlot, offset), machine.terms.constant(0, countType));
    return call.resultSlot;
  }
  const Argument &pipeline = call.self ? *call.self : call.arguments[0];
  (isOfThread(*pipeline.type) ? stepThread : stepBlock)(machine, call, *kind, pipeline.value);
  return unknownResult(machine, call);
}

} // namespace warplint
