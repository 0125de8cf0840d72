// Two things that the dynamic loader has no function for. They live in a small library of their
// own, since one of them must be visible to the whole process, and most programs need neither.
#pragma once

namespace ompspirv {

struct LoaderHooks {
  /// Calls the function while this thread holds the loader's lock. The function must not throw.
  void (*runLocked)(void (*function)(void *), void *argument);
  /// Until it is given null, calls the function on this thread whenever a library has been loaded
  /// and is about to run its constructors.
  void (*watchLibraryStarts)(void (*function)());
  /// False in a program that is built for gprof, which has taken that hook.
  bool (*canWatchLibraryStarts)();
};

} // namespace ompspirv
