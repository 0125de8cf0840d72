// The linker's view of the tables in include/omp-spirv/Primitives.h, and the attributes by which
// passes find each other's work.
#pragma once

#include "omp-spirv/Primitives.h"
#include "support/Llvm.h"

namespace ompspirv {

/// SPIR-V's storage classes, as LLVM numbers them.
enum Space : unsigned { PrivateSpace = 0, GlobalSpace = 1, LocalSpace = 3, GenericSpace = 4 };

enum class Effect : uint8_t {
  Pure,   ///< A function of its arguments alone, for as long as one thread runs one region.
  Marks,  ///< Stays where it is, and touches no memory of the program's.
  Checks, ///< The same, but may not return, so no access that could fault moves above it.
  Meets,  ///< Several threads must reach the same call.
  Ends,   ///< Does not return.
  Shows,  ///< Stays where it is, and lets a debugger read and change the program's memory there.
  Any,
};

/// A primitive or a service.
struct KnownFunction {
  StringLiteral name;
  FunctionType *(*type)(LLVMContext &);
  Effect effect = Effect::Any;
  StringLiteral removedBy = ""; ///< For a primitive: the name of a pass.
  bool isLate = false;          ///< For a service.

  operator StringRef() const { return name; } // NOLINT(google-explicit-constructor)
};

namespace detail {

template <class T>
Type *typeOf(LLVMContext &context) {
  if constexpr (std::is_void_v<T>)
    return Type::getVoidTy(context);
  else if constexpr (std::is_pointer_v<T>)
    return PointerType::get(context, std::is_same_v<T, LocalMemory *> ? LocalSpace : PrivateSpace);
  else if constexpr (std::is_floating_point_v<T>)
    return Type::getScalarTy<T>(context);
  else
    return Type::getIntNTy(context, std::is_same_v<T, bool> ? 1 : 8 * sizeof(T));
}

template <class>
struct Signature;
template <class Result, class... Parameters>
struct Signature<Result(Parameters...)> {
  static FunctionType *get(LLVMContext &context) {
    return FunctionType::get(typeOf<Result>(context), {typeOf<Parameters>(context)...}, false);
  }
};

inline constexpr bool isEarly = false;
inline constexpr bool isLate = true;

} // namespace detail

namespace primitive {
#define OMP_SPIRV_ROW(name, symbol, effect, pass, ...)                                             \
  inline constexpr KnownFunction name{"__omp_spirv_" #symbol, detail::Signature<__VA_ARGS__>::get, \
                                      Effect::effect, pass};
OMP_SPIRV_PRIMITIVES(OMP_SPIRV_ROW)
#undef OMP_SPIRV_ROW
} // namespace primitive

inline constexpr auto warpPrimitives =
    std::to_array<StringRef>({primitive::shuffleXor.name, primitive::shuffle.name,
                              primitive::ballot.name, primitive::laneBarrier.name});

namespace service {
#define OMP_SPIRV_ROW(name, symbol, when, ...)                                                     \
  inline constexpr KnownFunction name{"__omp_spirv_" #symbol, detail::Signature<__VA_ARGS__>::get, \
                                      Effect::Any, "", detail::is##when};
OMP_SPIRV_SERVICES(OMP_SPIRV_ROW)
#undef OMP_SPIRV_ROW
} // namespace service

inline constexpr StringLiteral knownFunctionPrefix = "__omp_spirv_";

/// Null for any other name.
const KnownFunction *findKnownFunction(StringRef name);
/// Declares it, if the module lacks it.
Function *declare(Module &module, const KnownFunction &function);
/// Tells LLVM what a primitive or a built-in of the driver's does.
void setPrimitiveAttributes(Function &function);

namespace attribute {

/// Only in printed IR; see KernelFacts.h.
inline constexpr StringLiteral kernel = "omp-spirv-kernel";
/// A call to such a function is a fork: every thread of the team runs it.
inline constexpr StringLiteral region = "omp-spirv-region";
/// The same body, for a thread that is in a region already.
inline constexpr StringLiteral nested = "omp-spirv-nested";
/// The region is one worksharing loop, and cannot tell how many threads run it.
inline constexpr StringLiteral anonymous = "omp-spirv-anonymous";
/// Of any other region. Its value tells the user why, as in "it calls omp_get_thread_num".
inline constexpr StringLiteral whyNotAnonymous = "omp-spirv-why-not-anonymous";
/// The region is the inner half of `distribute parallel for`.
inline constexpr StringLiteral combined = "omp-spirv-combined";
/// The region's loop is shared among the threads of all teams, though the program has only one.
inline constexpr StringLiteral spreads = "omp-spirv-spreads";
/// A thread of the region may fail, and then leaves it early.
inline constexpr StringLiteral mayStop = "omp-spirv-may-stop";
/// The function reaches `primitive::place`, so each place needs a copy of it.
inline constexpr StringLiteral dependsOnPlace = "omp-spirv-depends-on-place";

// Of loops.
/// LLVM's promise that no iteration depends on another through the accesses that it lists.
inline constexpr const char *parallelAccesses = "llvm.loop.parallel_accesses";
/// The worksharing loop of an anonymous region.
inline constexpr const char *sharedOut = "omp-spirv-shared-out";
/// How many of its iterations a GPU thread should have in flight.
inline constexpr const char *overlapped = "omp-spirv-overlapped";

} // namespace attribute
} // namespace ompspirv
