// Where walks start.
#pragma once

#include "engine/evaluate/walk/Walker.h"

namespace warplint {

// OutsideCalls.cpp

/// An object that belongs to a caller out of sight.
Term callersObject(Walker &walker, const std::string &name, const TypeInfo &type);
SmallVector<Argument, 4> inputsFor(Walker &walker, const ir::Function &function);
/// No term unless the function returns an object.
Term slotForResult(Walker &walker, const ir::Function &function);
void callFromOutside(Walker &walker, const ir::Function &function, Term self);
void callFromOutside(Walker &walker, const ir::Function &function, Term self,
                     ArrayRef<Argument> arguments, Term slot);
void walkFunction(Walker &walker, const ir::Function &function);

// Exits.cpp

/// At the end of `main`: the static objects that may outlive the runtime, and use it as they end.
void destroyStatics(Walker &walker);
/// For a file with no `main`.
void walkEndsOfStatics(Walker &walker);

// ClassLives.cpp

/// A closer frees and allocates nothing, and an opener does the reverse.
enum class MethodRole : uint8_t { Opener, Closer, Other };
MethodRole roleOf(Program &program, const ir::Function &function);
void walkLivesOf(Walker &walker, const ir::Owner &owner);

// MethodSequences.cpp

/// Does nothing unless a constructor or a method allocates, and a later method uses CUDA.
void walkSequenceOf(Walker &walker, const ir::Owner &owner);

// StructureLives.cpp

/// Does nothing unless the function fills a structure with pointers to its operations.
void walkLivesFrom(Walker &walker, const ir::Function &maker);

/// `main`, the functions that no walk reaches, and the lives of classes and structures.
void walkHostCode(Walker &walker);

/// Fills Trace::cleanUps, once the host code has been walked.
void studyCleanUps(Walker &walker);

/// The kernels that the host code launched, then the device code that no launch reached.
/// Gives the modules that share one kernel, and whose instances of it the steps did not last for.
Links::Modules walkDeviceCode(Walker &walker);

/// Tells the user that these instantiations of one template, which has `total`, were not walked.
void noteSkippedInstances(Walker &walker, llvm::ArrayRef<const ir::Function *> skipped,
                          size_t total);
/// The first few by their full names, for a message.
std::string listOf(llvm::ArrayRef<const ir::Function *> functions);

} // namespace warplint
