// Where variables, members and elements live.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/walk/Evaluate.h"
#include "engine/symbolic/Pointers.h"
#include "engine/symbolic/Polynomial.h"
#include "engine/symbolic/Rewrite.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

constexpr size_t mostNamedValues = 512;

template <typename Attribute> bool isWrittenWith(const VarDecl &variable) {
  const auto *attribute = variable.getAttr<Attribute>();
  return attribute != nullptr && !attribute->isImplicit();
}

Space spaceOf(const VarDecl &variable, bool isDevice) {
  const bool isManaged =
      llvm::any_of(variable.specific_attrs<AnnotateAttr>(), [](const auto *note) {
        return note->getAnnotation() == StringRef(managedAnnotation);
      });
  if (isManaged)
    return Space::Managed;
  if (variable.hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (isWrittenWith<CUDAConstantAttr>(variable))
    return Space::Constant;
  return isDevice || isWrittenWith<CUDADeviceAttr>(variable) ? Space::Device : Space::Host;
}

bool isInitializedOnFirstUse(const VarDecl &variable) {
  return variable.isStaticLocal() && variable.hasInit() && !variable.hasConstantInitialization() &&
         !variable.hasAttr<CUDASharedAttr>();
}

KernelInfo describeKernel(Walker &walker, const FunctionDecl &kernel) {
  KernelInfo info;
  info.name = kernel.getNameAsString();
  info.site = walker.sites.of(kernel.getLocation());
  for (const ParmVarDecl *parameter : kernel.parameters())
    info.parameters.push_back(
        {parameter->getNameAsString(), &walker.layout.of(parameter->getType())});
  if (const auto *bounds = kernel.getAttr<CUDALaunchBoundsAttr>())
    if (const Term threads = walker.constantOf(*bounds->getMaxThreads());
        threads.exists() && threads->value > 0)
      info.maxThreads = static_cast<int64_t>(threads->value);
  return info;
}

} // namespace

Term Walker::functionPointer(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  const FunctionDecl &target = definition != nullptr ? *definition : *function.getCanonicalDecl();
  if (const Term known = functionPointers.lookup(&target); known.exists())
    return known;
  Object object;
  object.space = Space::Function;
  object.name = target.getNameAsString();
  const ObjectId id = machine.memory.create(object, Lifetime::Static);
  machine.memory.region(id).isReadOnly = true;
  functionObjects[id] = &target;
  if (isKernel(target))
    launcher.declareKernel(id, describeKernel(*this, target));
  return functionPointers[&target] = terms.pointer(id);
}

Term Walker::builtinIndex(const VarDecl &variable) {
  const ThreadSpace &threads = machine.walk().threads;
  const Dim3 *index = llvm::StringSwitch<const Dim3 *>(variable.getName())
                          .Case("threadIdx", &threads.threadIdx)
                          .Case("blockIdx", &threads.blockIdx)
                          .Case("blockDim", &threads.blockDim)
                          .Case("gridDim", &threads.gridDim)
                          .Default(nullptr);
  if (index == nullptr || !machine.isDevice() || !program.isLibrary(variable))
    return {};
  const Term address = machine.newVariable({}, layout.of(variable.getType()), 0, Lifetime::Static);
  Region &region = machine.memory.region(address.object());
  region.isReadOnly = true;
  region.initial = llvm::makeIntrusiveRefCnt<Contents>();
  for (int64_t axis = 0; axis < 3; ++axis)
    region.initial->put({axis * unsignedType.bytes(), unsignedType.bytes(), (*index)[axis]});
  return address;
}

/// Evaluates a static variable's initialiser aside from the walk, as what it holds at the start.
void Walker::presetContents(const VarDecl &variable, ObjectId object) {
  const Nesting quiet(machine.muted);
  Activation outside;
  const llvm::SaveAndRestore caller(active, &outside);
  const llvm::SaveAndRestore<TryScope *> noHandler(handler, nullptr);
  const llvm::SaveAndRestore unseen(machine.hasRunUnseenCode);
  const llvm::SaveAndRestore path(machine.state, State());
  const llvm::SaveAndRestore space(machine.trace.objects[object].space, Space::Local);
  machine.state.path = terms.boolean(true);
  const size_t depth = cleanups.size();
  const Term address = terms.pointer(object);
  machine.memory.fill(machine.state, object, 0, layout.of(variable.getType()).size,
                      terms.constant(0));
  if (const Expr *value = variable.getInit();
      value != nullptr && !isInitializedOnFirstUse(variable))
    initialize(address, variable.getType(), *value);
  cleanups.resize(depth);
  for (const auto &[made, contents] : machine.state.entries())
    if (made >= object)
      machine.memory.region(made).initial = contents;
}

Term Walker::staticAddress(const VarDecl &declared) {
  const VarDecl *key = declared.getCanonicalDecl();
  if (const Term known = statics.lookup(key); known.exists())
    return known;
  if (const Term index = declared.getIdentifier() != nullptr ? builtinIndex(declared) : Term();
      index.exists())
    return statics[key] = index;
  const VarDecl *definition = nullptr;
  if (declared.getAnyInitializer(definition) == nullptr)
    definition = declared.getDefinition();
  const VarDecl &variable = definition != nullptr ? *definition : declared;
  const Space space = spaceOf(variable, machine.isDevice());
  const bool isDynamicShared = space == Space::Shared && variable.hasExternalStorage();
  if (isDynamicShared && dynamicShared.exists())
    return dynamicShared;

  const bool isConstant = variable.getType().isConstant(context) && space != Space::Constant;
  const bool mayChange = !isConstant && (program.isEverModified(variable) ||
                                         (variable.isExternallyVisible() && key != &variable));
  const bool isOwn = definition != nullptr && (isConstant || !program.isLibrary(variable));
  const bool startsFresh = machine.walk().kind == Walk::Main && !machine.hasRunUnseenCode;
  const bool isKnown =
      isOwn && (isConstant || (space == Space::Host && (startsFresh || !mayChange)));
  Traits origin = trait::data;
  if (space == Space::Host)
    origin = isOwn && !machine.hasRunUnseenCode ? trait::input : trait::unknown;
  const TypeInfo unsized;
  const Term address = machine.newVariable(
      variable.getNameAsString(), isDynamicShared ? unsized : layout.of(variable.getType()),
      sites.of(variable.getLocation()), Lifetime::Static, isKnown ? trait::unknown : origin);
  const auto id = address.object();
  machine.trace.objects[id].space = space;
  machine.trace.objects[id].isDynamicShared = isDynamicShared;
  machine.trace.objects[id].isGlobal = variable.isFileVarDecl();
  machine.trace.objects[id].isFileLocal = !variable.isExternallyVisible();
  machine.trace.objects[id].isStaticLocal = space == Space::Device && variable.isStaticLocal() &&
                                            !isWrittenWith<CUDADeviceAttr>(variable);
  statics[key] = address;
  if (isDynamicShared)
    dynamicShared = address;
  if (isKnown && !isBroken(variable))
    presetContents(variable, id);
  Region &region = machine.memory.region(id);
  region.isWatched = space == Space::Managed;
  region.isReadOnly = isConstant && !isInitializedOnFirstUse(variable);
  if (mayChange && variable.isFileVarDecl() && space == Space::Host)
    machine.exposeGlobal(id);
  return address;
}

/// Naming the lambda's own call operator asks for the captured `this`.
Term Walker::capturedAddress(const ValueDecl &declaration) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(active->function);
  if (method == nullptr || !method->getParent()->isLambda() || !active->self.exists())
    return isa<VarDecl>(declaration) ? Term() : machine.unknown(pointerType);
  llvm::DenseMap<const ValueDecl *, FieldDecl *> fields;
  FieldDecl *selfField = nullptr;
  method->getParent()->getCaptureFields(fields, selfField);
  const bool wantsSelf = &declaration == method;
  const FieldDecl *field = wantsSelf ? selfField : fields.lookup(&declaration);
  if (field == nullptr)
    return wantsSelf ? machine.unknown(pointerType) : Term();
  const Term address = advance(active->self, layout.offsetOf(*field));
  const QualType type = field->getType();
  return type->isReferenceType() || (wantsSelf && type->isPointerType())
             ? machine.peek(address, pointerType)
             : address;
}

Term Walker::addressOf(const ValueDecl &declaration) {
  if (const Term local = active->variables.lookup(&declaration); local.exists())
    return local;
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    return functionPointer(*function);
  if (const auto *binding = dyn_cast<BindingDecl>(&declaration);
      binding != nullptr && binding->getBinding() != nullptr &&
      active->variables.contains(binding->getDecomposedDecl()))
    return evaluate(*binding->getBinding());
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (variable != nullptr && variable->hasGlobalStorage()) {
    const Term address = staticAddress(*variable);
    return variable->getType()->isReferenceType() ? machine.peek(address, pointerType) : address;
  }
  Term address = capturedAddress(declaration);
  if (!address.exists()) {
    // A constant of an enclosing function, or a variable whose declaration a jump passed over.
    address =
        machine.newVariable(declaration.getNameAsString(), layout.of(declaration.getType()), 0);
    if (variable != nullptr && variable->isConstexpr() && variable->hasInit() &&
        !isBroken(*variable))
      presetContents(*variable, address.object());
  }
  return active->variables[&declaration] = address;
}

Term Walker::evaluateMember(const MemberExpr &member) {
  const Term base = evaluate(*member.getBase());
  const ValueDecl &declaration = *member.getMemberDecl();
  const auto *field = dyn_cast<FieldDecl>(&declaration);
  if (field == nullptr) {
    const auto *enumerator = dyn_cast<EnumConstantDecl>(&declaration);
    if (enumerator == nullptr)
      return addressOf(declaration);
    const ScalarType type = layout.of(member.getType()).scalar.value_or(intType);
    return isBroken(*enumerator) ? machine.unknown(type)
                                 : terms.constant(enumerator->getInitVal().getExtValue(), type);
  }
  const Term address = advance(base, layout.offsetOf(*field));
  if (field->isBitField()) {
    const Term standIn = machine.newVariable({}, layout.of(field->getType()), 0, Lifetime::Dynamic);
    bitFields[standIn] = {address, layout.bytesOf(*field)};
    return standIn;
  }
  return field->getType()->isReferenceType() ? machine.peek(address, pointerType) : address;
}

Term Walker::evaluateSubscript(const ArraySubscriptExpr &element) {
  const Term base = evaluate(*element.getBase());
  const Term index = evaluate(*element.getIdx());
  const int64_t stride = layout.of(element.getType()).size;
  if (!element.getBase()->getType()->isPointerType() || index.isReal())
    return unknownOf(element, {});
  if (stride == 0)
    return advance(base, machine.unknown(offsetType));
  const TypeInfo &array = layout.of(element.getBase()->IgnoreImpCasts()->getType());
  if (!index.is(Op::Constant) && !array.extents.empty() && base.is(Op::Pointer) &&
      base[0].is(Op::Constant) && isa<MemberExpr>(element.getBase()->IgnoreImpCasts())) {
    auto &arrays = machine.memory.region(base.object()).arrays;
    const auto begin = static_cast<int64_t>(base[0]->value);
    const Wide anchor = Polynomial(base[0] + (toOffset(index) * stride)).constantPart();
    const MemberArray member{begin, begin + array.size, static_cast<int64_t>(anchor), stride};
    if (!llvm::is_contained(arrays, member))
      arrays.push_back(member);
  }
  return advance(base, toOffset(index) * stride);
}

void Walker::nameValue(Term value, const std::string &name) {
  if (machine.muted > 0 || name.empty() || active->librarySite != 0)
    return;
  if (value.is(Op::Pointer)) {
    Object &object = machine.trace.objects[value.object()];
    if (object.name.empty())
      object.name = name;
  } else if (machine.isDevice()) {
    auto &named = machine.walk().variables;
    if (value.hasDirectly(trait::anyBlock | trait::anyThread) && !value.isReal() &&
        named.size() < mostNamedValues)
      named.emplace_back(name, value);
  } else if (value.has(trait::input) && value->type != boolType) {
    for (const Term choice : choicesOf(value))
      if (const Term bare = choice.is(Op::Cast) ? choice[0] : choice; bare.is(Op::Symbol))
        terms.suggestName(bare, name);
  }
}

/// A static that is initialised on first use is so once in a walk. What it allocates is the
/// variable's for good, and if anything changes it, it may be anything from the start.
void Walker::declareStatic(const VarDecl &variable) {
  if (!isInitializedOnFirstUse(variable))
    return;
  const Term address = staticAddress(variable);
  Term &known = initializedFlags[address];
  if (!known.exists()) {
    known = machine.newVariable({}, layout.of(context.BoolTy), 0, Lifetime::Static);
    Region &region = machine.memory.region(known.object());
    region.initial = llvm::makeIntrusiveRefCnt<Contents>();
    region.initial->put({0, 1, terms.boolean(false)});
  }
  const Term flag = known;
  const auto initializeOnce = [&] {
    const size_t depth = cleanups.size();
    initialize(address, variable.getType(), *variable.getInit());
    leaveFullExpression(depth);
    machine.poke(flag, terms.boolean(true));
    machine.escape(address, siteOf(variable.getLocation()));
    if (program.isEverModified(variable) && !variable.getType().isConstant(context))
      machine.forget(address);
  };
  branch(machine.peek(flag, boolType), [] {}, initializeOnce);
}

void Walker::declare(const VarDecl &variable) {
  if (variable.hasGlobalStorage()) {
    declareStatic(variable);
    return;
  }
  const QualType type = variable.getType();
  const Expr *value = isBroken(variable) ? nullptr : variable.getInit();
  const size_t depth = cleanups.size();
  if (type->isReferenceType()) {
    const Term referent = value != nullptr ? evaluate(*value) : machine.unknown(pointerType);
    active->variables[&variable] = referent;
    leaveFullExpression(depth);
  } else {
    const TypeInfo &info = layout.of(type);
    const bool isBuiltInPlace =
        variable.isNRVOVariable() && !info.scalar && active->result.exists();
    const Term address =
        isBuiltInPlace ? active->result
                       : machine.newVariable(variable.getNameAsString(), info,
                                             info.scalar ? 0 : siteOf(variable.getLocation()));
    active->variables[&variable] = address;
    const Term folded = value != nullptr && variable.isConstexpr() ? constantOf(*value) : Term();
    const llvm::SaveAndRestore assigned(assignedValue, value);
    if (folded.exists())
      machine.poke(address, folded);
    else if (value != nullptr)
      initialize(address, type, *value);
    leaveFullExpression(depth);
    if (value != nullptr && info.scalar)
      nameValue(machine.peek(address, *info.scalar), variable.getNameAsString());
    cleanups.push_back({address, type, {}, variable.getLocation(), &variable});
  }
  if (const auto *pattern = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : pattern->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

} // namespace warplint
