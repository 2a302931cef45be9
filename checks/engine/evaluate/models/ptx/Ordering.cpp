// Instructions that order accesses.
#include "engine/evaluate/models/ptx/Interpreter.h"

namespace warplint::ptx {

Fence::Scope Interpreter::scopeNamed() const {
  if (has("cta"))
    return Fence::Block;
  return has("cluster") ? Fence::Cluster : Fence::Device;
}

void Interpreter::fence() {
  if (has("wgmma"))
    order.fence(Fence::Matrix);
  else if (has("proxy") && (has("async") || has("async::generic")))
    order.fence(Fence::Proxy);
  else if (!has("proxy"))
    order.fence(scopeNamed(), !has("release"), !has("acquire"));
}

/// `number [, threads]`, which for `red` stand between its result and its predicate.
bool Interpreter::namedBarrier() {
  const size_t first = has("red") ? 1 : 0;
  if (operandCount() < (2 * first) + 1)
    return false;
  const bool hasCount = operandCount() > (2 * first) + 1;
  order.namedBarrier(numberAt(first), hasCount ? numberAt(first + 1) : Term(), !has("arrive"),
                     has("bar") || has("aligned"));
  if (has("red"))
    set(operation->operands[0], terms.symbol(typeNamed().value_or(unsignedType), trait::data));
  return true;
}

/// A branch leads back to the wait, with nothing but branches and arithmetic on the way round.
bool Interpreter::isRepeatedUntilItPasses() const {
  const auto index = static_cast<size_t>(operation - code.begin());
  const auto isIdle = [](const Operation &one) {
    return one.instruction == Instruction::Compute || one.instruction == Instruction::Branch;
  };
  return llvm::any_of(code.drop_front(index + 1).take_while(isIdle),
                      [&](const Operation &one) { return one.target == index; });
}

bool Interpreter::memoryBarrier() {
  const bool waits = has("test_wait") || has("try_wait");
  const bool arrives = has("arrive") || has("arrive_drop");
  const size_t at = waits || arrives ? 1 : 0;
  if (operandCount() <= at)
    return false;
  const Term barrier = addressAt(at);
  const Term amount = operandCount() > at + 1 ? countAt(at + 1) : Term();
  if (waits && isRepeatedUntilItPasses()) {
    order.signal(Signal::Wait, barrier, has("parity") ? amount : Term());
    // What is left of the loop is the last round, in which the wait has passed.
    const Term where = std::exchange(guard, terms.boolean(true));
    set(operation->operands[0], guard);
    guard = where;
  } else if (waits) {
    set(operation->operands[0], order.tryWait(barrier, has("parity") ? amount : Term()));
  } else if (has("init") || has("complete_tx")) {
    order.signal(has("init") ? Signal::Init : Signal::Deliver, barrier, amount);
  } else if (has("expect_tx")) {
    order.signal(Signal::Expect, barrier, amount);
  }
  if (arrives) {
    order.signal(has("arrive") ? Signal::Arrive : Signal::Drop, barrier,
                 has("expect_tx") ? Term() : amount);
    set(operation->operands[0], {});
  }
  return true;
}

bool Interpreter::synchronize() {
  const Engine copier = has("bulk") ? Engine::Bulk : Engine::Copy;
  const Engine engine = has("wgmma") ? Engine::Matrix : copier;
  switch (operation->instruction) {
  case Instruction::Commit:
    order.commit(engine);
    return true;
  case Instruction::WaitForAllCopies:
    order.commit(engine);
    [[fallthrough]];
  case Instruction::WaitForBatches:
    order.wait(engine, valueAt(0));
    return true;
  case Instruction::Fence:
    fence();
    return true;
  case Instruction::NamedBarrier:
    return namedBarrier();
  case Instruction::ClusterBarrier:
    order.clusterBarrier(has("wait") ? Signal::Wait : Signal::Arrive);
    return true;
  case Instruction::MemoryBarrier:
    return memoryBarrier();
  case Instruction::ArriveOnCopies:
    order.deliverCopies(addressAt(0));
    if (has("noinc"))
      order.signal(Signal::Arrive, addressAt(0));
    return true;
  case Instruction::GridOrder:
    order.orderGrids(has("wait"));
    return true;
  default:
    return false;
  }
}

} // namespace warplint::ptx
