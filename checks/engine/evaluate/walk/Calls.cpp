// Evaluates a call's arguments, and enters the function if the walk can.
#include "engine/evaluate/walk/Walker.h"

#include "engine/evaluate/walk/FailingPaths.h"
#include "engine/symbolic/Pointers.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace warplint {

using namespace clang;

namespace {

constexpr unsigned deepestCall = 48;
/// Past this, a function that has nothing to do with CUDA is cut short, and not entered again.
constexpr uint64_t costlySteps = 20'000;

/// `p`, for `n * sizeof(p)` with a pointer `p`.
const Expr *measuredPointerIn(const Expr &size) {
  const Expr *bare = size.IgnoreParenImpCasts();
  if (const auto *product = dyn_cast<BinaryOperator>(bare);
      product != nullptr && product->getOpcode() == BO_Mul) {
    const Expr *left = measuredPointerIn(*product->getLHS());
    return left != nullptr ? left : measuredPointerIn(*product->getRHS());
  }
  const auto *measure = dyn_cast<UnaryExprOrTypeTraitExpr>(bare);
  const bool isOfPointer = measure != nullptr && measure->getKind() == UETT_SizeOf &&
                           !measure->isArgumentType() &&
                           measure->getArgumentExpr()->getType()->isPointerType();
  return isOfPointer ? measure->getArgumentExpr() : nullptr;
}

/// The parse is for the device, so it lacks the half of such a function that the host runs.
bool differsOnHost(const FunctionDecl &definition) {
  const ASTContext &context = definition.getASTContext();
  const SourceManager &sources = context.getSourceManager();
  return definition.hasAttr<CUDADeviceAttr>() &&
         Lexer::getSourceText(sources.getExpansionRange(definition.getSourceRange()), sources,
                              context.getLangOpts())
             .contains("__CUDA_ARCH__");
}

/// A deleter is a destructor in all but name.
bool isDeleter(const FunctionDecl &function) {
  return function.getOverloadedOperator() == OO_Delete ||
         (function.getOverloadedOperator() == OO_Call && function.getNumParams() == 1 &&
          function.getParamDecl(0)->getType()->isPointerType() &&
          function.getReturnType()->isVoidType());
}

} // namespace

Argument Walker::objectArgument(Term address, QualType type, SiteId site) {
  return {address, true, &layout.of(type), nullptr, !type.isConstQualified(), site};
}

Argument Walker::evaluateArgument(const Expr &value, QualType parameter) {
  const QualType type = value.getType();
  Argument argument;
  argument.type = &layout.of(type);
  argument.isAddress = value.isGLValue() || !argument.type->scalar;
  argument.value = evaluate(value);
  argument.site = siteOf(value);
  if (parameter.isNull())
    parameter = type;
  if (parameter->isReferenceType() || parameter->isPointerType())
    argument.isWritable = !parameter->getPointeeType().isConstQualified();
  if (type->isPointerType()) {
    const QualType original = value.IgnoreParenCasts()->getType();
    QualType pointee = type->getPointeeType();
    if (pointee->isVoidType() && (original->isPointerType() || original->isArrayType()))
      pointee = QualType(original->getPointeeOrArrayElementType(), 0);
    argument.pointee = &layout.of(pointee);
  }
  argument.isPlainNumber = argument.value.is(Op::Constant) && !machine.isDevice() &&
                           type->isIntegerType() && isPlainNumber(value);
  if (const Expr *pointer =
          machine.isDevice() || !type->isIntegerType() ? nullptr : measuredPointerIn(value)) {
    argument.measuredPointer = &layout.of(pointer->getType());
    argument.measuredPointee = &layout.of(pointer->getType()->getPointeeType());
  }
  machine.use(argument.value);
  if (argument.isAddress && statusKindOf(type) != StatusKind::None)
    machine.use(machine.peek(argument.value, argument.type->scalar.value_or(intType)));
  return argument;
}

Term Walker::evaluateLaunch(const CUDAKernelCallExpr &launch) {
  const Term kernel = evaluate(*launch.getCallee());
  const CallExpr *configuration = launch.getConfig();
  SmallVector<Argument, 4> settings;
  if (configuration != nullptr)
    for (const Expr *setting : configuration->arguments())
      settings.push_back(evaluateArgument(*setting, {}));
  // A lambda might run on the device, so Clang configures a launch in one through
  // `cudaLaunchDevice`, which takes a function and a parameter buffer before the usual four.
  if (settings.size() == 6)
    settings.erase(settings.begin(), settings.begin() + 2);
  SmallVector<Term, 8> addresses;
  for (const Expr *value : launch.arguments()) {
    const Argument argument = evaluateArgument(*value, {});
    addresses.push_back(argument.isAddress ? argument.value : newTemporary(*value));
    if (!argument.isAddress)
      machine.poke(addresses.back(), argument.value);
  }
  if (machine.isDevice() || settings.size() != 4) {
    for (const Term address : addresses)
      machine.escape(address, siteOf(launch));
    machine.forgetSharedData();
    return terms.constant(0);
  }
  const LaunchShape shape{launcher.readDim3(settings[0].value),
                          launcher.readDim3(settings[1].value),
                          settings[2].value,
                          settings[3].value,
                          settings[0].site,
                          settings[1].site};
  const auto argumentAt = [&](size_t index, const TypeInfo &) {
    return index < addresses.size() ? addresses[index] : Term();
  };
  launcher.launch(kernel, shape, argumentAt, siteOf(launch));
  return terms.constant(0);
}

Term Walker::evaluateCall(const CallExpr &expression, Term slot) {
  const TypeInfo &resultType = layout.of(expression.getType());
  if (expression.isGLValue() || resultType.scalar || resultType.size == 0)
    slot = {};
  else if (!slot.exists())
    slot = newTemporary(expression);
  const FunctionDecl *callee = expression.getDirectCallee();
  if (callee == nullptr)
    return callThroughPointer(expression, slot);
  if (expression.isPRValue() && (callee->isConstexpr() || callee->getBuiltinID() != 0))
    if (const Term value = constantOf(expression); value.exists())
      return value;

  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  ArrayRef<const Expr *> values(expression.getArgs(), expression.getNumArgs());
  const Expr *object = nullptr;
  if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expression)) {
    object = memberCall->getImplicitObjectArgument();
  } else if (method != nullptr && isa<CXXOperatorCallExpr>(expression) && !values.empty()) {
    object = values.front();
    values = values.drop_front();
  }
  const SiteId site = siteOf(expression);
  std::optional<Argument> self;
  if (object != nullptr && method != nullptr && method->isImplicitObjectMemberFunction())
    self = objectArgument(evaluate(*object), method->getFunctionObjectParameterType(),
                          siteOf(*object));
  if (self && method->isTrivial() && values.size() == 1) {
    machine.copy({self->value, self->site}, placeOf(*values.front(), evaluate(*values.front())),
                 *self->type);
    return self->value;
  }
  SmallVector<Argument, 4> arguments;
  for (const auto &[index, value] : llvm::enumerate(values))
    arguments.push_back(evaluateArgument(*value, index < callee->getNumParams()
                                                     ? callee->getParamDecl(index)->getType()
                                                     : QualType()));

  const auto *member = dyn_cast<MemberExpr>(expression.getCallee()->IgnoreParens());
  if (self && method->isVirtual() && (member == nullptr || !member->hasQualifier()) &&
      !method->hasAttr<FinalAttr>()) {
    const Term result = callVirtual(*method, *self, arguments, slot, site);
    return result.exists() ? result : unknownOf(expression, slot);
  }
  return call(*callee, self, arguments, slot, site);
}

bool Walker::isInCostlyCode() {
  if (machine.isDevice())
    return false;
  for (const Activation *outer = active; outer->function != nullptr; outer = outer->caller) {
    if (outer->function->isMain() || program.touchesCuda(*outer->function))
      break;
    if (steps - outer->stepsAtEntry > costlySteps)
      return true;
  }
  return false;
}

bool Walker::shouldEnter(const FunctionDecl &definition, SiteId site) {
  const bool isLibrary = program.isLibrary(definition) && !program.isSmallInLibrary(definition);
  if (definition.isDependentContext() || isKernel(definition) ||
      (isLibrary && !isWalked(program.calleeOf(definition).model) &&
       (active->librarySite == 0 || !definition.isConstexpr())))
    return false;
  const auto passOver = [&](Reason::Kind kind, StringRef why) {
    machine.noteGap({kind, ("'" + definition.getNameAsString() + "' " + why).str(), site});
    return false;
  };
  if (definition.isInvalidDecl())
    return passOver(Reason::Unparsed, "did not parse");
  if (costlyFunctions.contains(&definition))
    return passOver(Reason::Cap, "is costly and has no CUDA in it, so it was entered only once");
  unsigned depth = 0;
  for (const Activation *outer = active; outer != nullptr; outer = outer->caller, ++depth)
    if (outer->function == &definition)
      return passOver(Reason::Cap, "calls itself, which is not followed");
  if (depth >= deepestCall)
    return passOver(Reason::Cap, "is more than " + std::to_string(deepestCall) + " calls deep");
  if (isLibrary)
    return true;
  if (!machine.isDevice() && differsOnHost(definition))
    return passOver(Reason::Opaque, "has code for the host that a parse for the device lacks");
  if (isInCostlyCode() && !program.isSmall(definition) && !program.touchesCuda(definition))
    return passOver(Reason::Cap, "is called by costly code that has no CUDA in it");
  const bool isRepeat =
      entered.contains(&definition) || (machine.muted > 0 && studied.contains(&definition));
  if (isHurried() && isRepeat && !program.isSmall(definition))
    return passOver(Reason::Cap, "was entered only once, as the walk is past its first budget");
  return true;
}

Term Walker::call(const FunctionDecl &callee, std::optional<Argument> self,
                  ArrayRef<Argument> arguments, Term slot, SiteId site) {
  const FunctionDecl *definition = nullptr;
  Term result;
  const ProjectFunction *described = machine.isDevice() ? nullptr : program.describedAs(callee);
  const bool isModelled = described != nullptr &&
                          (described->kind != ProjectFunction::ChecksErrors || !callee.hasBody());
  if (isModelled && !machine.state.isDead()) {
    result = callAsDescribed(callee, *described, arguments, slot, site);
  } else if (!machine.state.isDead() && callee.hasBody(definition) &&
             definition->getBody() != nullptr && shouldEnter(*definition, site)) {
    result = enter(*definition, self ? self->value : Term(), arguments, slot, site);
  } else if (self && callOwner(callee, self->value, arguments, site)) {
    result = self->value;
  } else {
    result = callUnentered(callee, self, arguments, slot, site);
  }
  if (callee.isNoReturn()) {
    const auto *kind = std::get_if<model::Host>(program.calleeOf(callee).model);
    const bool takesStatus = kind != nullptr && *kind == model::Host::Exits;
    noteFailure(machine, takesStatus ? toBool(arguments[0].value) : terms.boolean(true));
    if (mayThrow(callee))
      throwException();
    machine.exitThreads(terms.boolean(true), true, site);
  }
  return result;
}

Term Walker::enter(const FunctionDecl &function, Term self, ArrayRef<Argument> arguments, Term slot,
                   SiteId site) {
  const bool isLibrary = program.isLibrary(function) && !program.isSmallInLibrary(function);
  if (machine.muted == 0)
    entered.insert(&function);
  else
    studied.insert(&function);
  const TypeInfo &resultType = layout.of(function.getReturnType());
  Activation activation;
  activation.function = &function;
  activation.caller = active;
  activation.self = self;
  activation.stepsAtEntry = steps;
  activation.result = resultType.scalar ? machine.newVariable({}, resultType, 0) : slot;
  activation.returned = {cleanups.size(), {}, machine.allocations.size()};
  // What `a[i] += b` does to memory is best shown there, and not inside a vector type's operator.
  const bool isArithmetic = machine.isDevice() && function.isOverloadedOperator() &&
                            function.getOverloadedOperator() != OO_Call &&
                            function.getOverloadedOperator() != OO_Subscript &&
                            program.isSmall(function);
  activation.librarySite = isLibrary || function.isImplicit() || isArithmetic ? site : 0;
  activation.hasErrors = !isLibrary && program.hasErrorIn(function.getSourceRange());

  const size_t borrowedBefore = machine.borrowed.size();
  for (const Term address : {self, slot})
    if (address.exists())
      machine.borrowed.push_back(address);
  const llvm::SaveAndRestore frame(machine.frame);
  if (machine.muted == 0 && activation.librarySite == 0) {
    machine.trace.frames.push_back({machine.frame, site, function.getNameAsString()});
    machine.frame = static_cast<FrameId>(machine.trace.frames.size() - 1);
  }
  const llvm::SaveAndRestore current(active, &activation);
  const llvm::SaveAndRestore noList(listTarget, Term());
  const Nesting tearingDown(machine.destructorDepth,
                            isa<CXXDestructorDecl>(function) || isDeleter(function));
  for (const auto &[parameter, argument] : llvm::zip(function.parameters(), arguments)) {
    Term address = argument.value;
    if (argument.isAddress) {
      machine.borrowed.push_back(address);
    } else {
      address = machine.newVariable(parameter->getNameAsString(), *argument.type, 0);
      machine.poke(address, argument.value);
      cleanups.push_back({address, {}, {}, parameter->getLocation()});
    }
    activation.variables[parameter] = address;
    if (machine.isDevice() && function.hasAttr<NoInlineAttr>()) {
      for (const ObjectId object : objectsIn(argument.value)) {
        OutOfLineUse event;
        event.object = object;
        event.function = function.getNameAsString();
        machine.record(event, argument.site);
      }
    }
  }
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    runConstructor(*constructor);
  execute(function.getBody());
  if (function.isMain() && !machine.state.isDead())
    machine.poke(activation.result, terms.constant(0, intType));
  if (!machine.state.isDead())
    leaveFunction(siteOf(function.getBody()->getEndLoc()));
  abandonJumps(site);
  cleanups.resize(activation.returned.cleanupDepth);
  machine.memory.merge(machine.state, activation.returned.parked);
  machine.borrowed.resize(borrowedBefore);

  if (steps - activation.stepsAtEntry > costlySteps && !machine.isDevice() &&
      !program.touchesCuda(function))
    costlyFunctions.insert(&function);
  if (!resultType.scalar)
    return slot.exists() ? slot : terms.constant(0);
  const Term result = machine.peek(activation.result, *resultType.scalar);
  machine.state.erase(activation.result.object());
  return result;
}

} // namespace warplint
