// How an adapter writes kernels and parallel regions in the fork/join IR.
#pragma once

#include "omp-spirv/Image.h"
#include "support/Calls.h"

namespace ompspirv {

/// Calls the adapter's own function for the body, with the values that the threads share.
using BodyEmitter = function_ref<void(IRBuilderBase &, ArrayRef<Value *> shared)>;

struct ParallelConstruct {
  /// Gives its name and its attributes to the region.
  Function &body;
  ArrayRef<Type *> sharedTypes;
  BodyEmitter emitBody;
};

/// At the builder, forks in the serial part, and runs the body on one thread anywhere else.
/// `emitRequest` gives the number of threads, or 0 for all.
void emitParallel(IRBuilderBase &builder, const ParallelConstruct &construct,
                  ArrayRef<Value *> shared, function_ref<Value *(IRBuilderBase &)> emitRequest);

/// For a kernel that all threads run from its first line. Gives a serial part that only forks it,
/// and takes over its name.
Function *forkAtOnce(Function &entry);

/// Gives a function with the parameters that Launch.h promises, which takes over the body's name.
/// `emitBody` gets the words of the arguments.
Function *createEntry(Function &body, const Kernel &kernel, BodyEmitter emitBody);

} // namespace ompspirv
