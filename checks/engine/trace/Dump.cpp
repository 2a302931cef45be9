#include "engine/symbolic/Logic.h"
#include "engine/symbolic/Pointers.h"
#include "engine/trace/Trace.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace warplint {
namespace {

using llvm::formatv;

std::string spell(const Dim3 &extent) {
  return formatv("({0}, {1}, {2})", toString(extent[0]), toString(extent[1]), toString(extent[2]));
}

class EventPrinter {
public:
  explicit EventPrinter(const Trace &trace) : trace(trace) {}

  std::string operator()(const Allocate &event) const {
    const Object &made = trace.objects[event.object];
    const std::string size = made.size.exists() ? ", " + toString(made.size) + " bytes" : "";
    return formatv("allocate {0} {1}{2}", nameOf(made.space), object(event.object), size);
  }
  std::string operator()(const Release &event) const {
    return "release " + object(event.object) + " by " + event.function;
  }
  std::string operator()(const Pass &event) const {
    return "pass " + object(event.object) + " to " + event.function;
  }
  std::string operator()(const Escape &event) const { return "escape " + object(event.object); }
  std::string operator()(const Overwrite &event) const {
    return "overwrite a pointer to " + object(event.object);
  }
  std::string operator()(const Keep &event) const { return "keep " + object(event.object); }
  std::string operator()(const Lose &event) const { return "lose " + object(event.object); }
  std::string operator()(const Reset &) const { return "reset"; }
  std::string operator()(const Status &event) const {
    return formatv("status of {0}, {1}", event.function, event.isUsed ? "used" : "unused");
  }
  std::string operator()(const Copy &event) const {
    const std::string from = event.source.exists() ? " from " + value(event.source) : "";
    return formatv("{0} {1} bytes to {2}{3} on stream {4}", event.source.exists() ? "copy" : "fill",
                   toString(event.destinationBytes), value(event.destination), from,
                   value(event.stream));
  }
  std::string operator()(const Launch &event) const {
    std::string text = formatv("launch {0} grid {1} block {2} on stream {3}", event.kernel,
                               spell(event.grid), spell(event.block), value(event.stream));
    for (const Binding &binding : event.bindings)
      if (!binding.argument.isReal())
        text += ", " + binding.name + " = " + value(binding.argument);
    for (const TensorArgument &tensor : event.tensors)
      if (tensor.size.exists())
        text += formatv(", {0} has {1} bytes", object(tensor.storage), toString(tensor.size));
    return text;
  }
  std::string operator()(const StreamOp &event) const {
    constexpr std::array names{"enqueue",           "record",         "stream waits for event",
                               "wait for stream",   "wait for event", "wait for device",
                               "read event time",   "begin capture",  "end capture",
                               "instantiate",       "launch graph",   "free in order",
                               "allocate in order", "change graph",   "change capture mode",
                               "set device",        "fetch stream"};
    std::string text = names[event.kind];
    for (const Term handle : {event.stream, event.event})
      if (handle.exists())
        text += " " + value(handle);
    return event.kind == StreamOp::SetDevice ? text + " " + toString(event.device) : text;
  }
  std::string operator()(const LibraryWork &event) const {
    std::string text = formatv("queue {0} on stream {1}", event.function, value(event.stream));
    for (const LibraryWork::Operand &operand : event.operands)
      text += formatv(", {0}{1} {2}", operand.reads ? "r" : "", operand.writes ? "w" : "",
                      value(operand.pointer));
    return text;
  }
  std::string operator()(const Demand &event) const {
    return formatv("{0} is given {1} for {2}", event.function, value(event.value), event.parameter);
  }
  std::string operator()(const Expire &event) const { return "expire " + object(event.object); }
  std::string operator()(const Leave &) const { return "leave"; }
  std::string operator()(const ReadClock &) const { return "read a clock"; }
  std::string operator()(const Unseen &event) const {
    return event.isUserCode ? "unseen code" : "unseen library code";
  }
  std::string operator()(const Access &event) const {
    constexpr std::array names{"read", "write", "atomic"};
    return formatv("{0} {1} bytes of {2} {3} at {4}{5}{6}", names[event.kind], toString(event.size),
                   nameOf(trace.objects[event.object].space), object(event.object),
                   toString(event.offset), inBlock(event.rank),
                   event.isAsync() ? " by " + std::string(engineName(event.engine)) : "");
  }
  std::string operator()(const OutOfLineUse &event) const {
    return "pass " + object(event.object) + " to " + event.function;
  }
  std::string operator()(const Barrier &event) const {
    constexpr std::array names{"group barrier", "block barrier", "grid barrier",
                               "possible barrier"};
    return names[event.scope];
  }
  std::string operator()(const WarpOp &event) const {
    return "warp operation " + event.function + " with mask " + toString(event.mask);
  }
  std::string operator()(const SharedOptIn &event) const {
    return "allow " + value(event.kernel) + " " + toString(event.bytes) + " shared bytes";
  }
  std::string operator()(const AsyncStep &event) const {
    return event.batchesLeft.exists()
               ? formatv("wait for all but {0} batches of {1}", toString(event.batchesLeft),
                         engineName(event.engine))
                     .str()
               : formatv("close a batch of {0}", engineName(event.engine)).str();
  }
  std::string operator()(const Signal &event) const {
    constexpr std::array kinds{"initialise", "join",       "arrive at", "drop out of",
                               "expect at",  "deliver to", "wait at"};
    std::string barrier = "the cluster's barrier";
    if (event.medium == Signal::Named)
      barrier = "barrier " + toString(event.offset);
    else if (event.medium == Signal::Memory)
      barrier = object(event.object) + " + " + toString(event.offset) + inBlock(event.rank);
    return formatv("{0} {1}{2}", kinds[event.kind], barrier,
                   event.amount.exists() ? " with " + toString(event.amount) : "");
  }
  std::string operator()(const Fence &event) const {
    constexpr std::array scopes{"block", "cluster", "device"};
    if (event.kind != Fence::Memory)
      return event.kind == Fence::Proxy ? "proxy fence" : "matrix fence";
    return formatv("fence of the {0}{1}{2}", scopes[event.scope], event.acquires ? ", acquire" : "",
                   event.releases ? ", release" : "");
  }
  std::string operator()(const GridOrder &event) const {
    return event.waits ? "wait for the grid before" : "let the next grid start";
  }
  std::string operator()(const Assembly &event) const { return "assembly " + event.opcode; }
  std::string operator()(const Collective &event) const {
    return event.function + " in " + object(event.storage);
  }
  std::string operator()(const Repeat &event) const {
    return formatv("repeat {0} events over {1}", event.end - event.order - 1,
                   toString(event.iteration));
  }
  std::string operator()(const ThreadExit &event) const {
    return event.isFailure ? "trap" : "exit";
  }
  std::string operator()(const PointerCast &event) const {
    return formatv("cast {0} to an alignment of {1}", object(event.object), event.alignment);
  }
  std::string operator()(const NarrowArithmetic &event) const {
    constexpr std::array verbs{"overflow to ", "widen ", "widen ", "narrow "};
    return verbs[event.kind] + toString(event.value);
  }
  std::string operator()(const Promotion &) const { return "promote to double"; }

private:
  static const char *engineName(Engine engine) {
    constexpr std::array names{"the thread", "the copy engine", "the bulk engine",
                               "the matrix engine"};
    return names[static_cast<size_t>(engine)];
  }

  static std::string inBlock(Term rank) {
    return rank.exists() ? " of block " + toString(rank) : "";
  }

  std::string object(ObjectId id) const { return formatv("{0}#{1}", trace.objects[id].name, id); }

  std::string value(Term term) const {
    if (!term.is(Op::Pointer))
      return toString(term);
    const std::string base = object(term.object());
    return term[0].equals(0) ? base : base + " + " + toString(term[0]);
  }

  const Trace &trace;
};

/// Nearly every host event follows calls that succeeded, which would drown the rest.
std::string conditionOf(const Event &event) {
  const Term shown = forSome(event.condition, [](Term atom) { return atom.has(trait::status); });
  return shown.isTrue() ? "" : " if " + toString(shown);
}

std::string heading(const Walk &walk) {
  constexpr std::array kinds{"program", "function", "lifecycle", "kernel", "device function"};
  std::string text = formatv("{0} {1}", kinds[walk.kind], walk.name);
  if (walk.isDevice())
    text += " block " + spell(walk.threads.blockDim);
  return text + (walk.isComplete ? "" : " (cut short)") + "\n";
}

} // namespace

std::string dump(const Trace &trace) {
  const EventPrinter printer(trace);
  std::string text;
  for (const Walk &walk : trace.walks) {
    text += heading(walk);
    for (const AnyEvent &any : walk.events) {
      const Event &event = baseOf(any);
      const Location &at = trace.sites[event.site].location;
      text += formatv("  {0}:{1}:{2}: {3}{4}\n", llvm::sys::path::filename(at.file), at.line,
                      at.column, std::visit(printer, any), conditionOf(event));
    }
  }
  return text;
}

} // namespace warplint
