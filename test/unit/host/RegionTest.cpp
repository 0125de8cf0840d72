#include "Harness.h"

namespace ompspirv::test {
namespace {

using Regions = HostTest;

TEST_F(Regions, WaitOnce) {
  int x = 1;
  EXPECT_EQ(
      program.run({whole(x, tofrom | parameter), {pointerTo(41), nullptr, 4, literal | parameter}},
                  [](auto arguments) { *as<int>(arguments[0]) += int(arguments[1]); }),
      0);
  EXPECT_EQ(x, 42);
  EXPECT_EQ(fake::counts.waits, 1);
}

class HostArguments : public HostTest {
protected:
  HostArguments() { fake::hostArguments = 0b10; }
  ~HostArguments() override { fake::hostArguments = 0; }

  /// Adds the first argument to the second, and gives how many copies that took.
  template <class T>
  int64_t copiesToAdd(T &result, bool nowait = false) {
    const int64_t before = fake::counts.writes + fake::counts.reads;
    program.run(
        {{pointerTo(41), nullptr, 4, literal | parameter}, whole(result, tofrom | parameter)},
        [](auto arguments) { *as<int>(arguments[1]) += int(arguments[0]); }, 0, nowait);
    return fake::counts.writes + fake::counts.reads - before;
  }
};

TEST_F(HostArguments, NeedNoCopy) {
  int x = 1;
  EXPECT_EQ(copiesToAdd(x), 0);
  EXPECT_EQ(x, 42);
  EXPECT_FALSE(isMapped(&x));
}

TEST_F(HostArguments, AreCopiedIfLarge) {
  std::array<int, 5> values{1};
  EXPECT_EQ(copiesToAdd(values), 2);
  EXPECT_EQ(values[0], 42);
}

TEST_F(HostArguments, AreCopiedIfOthersMayKeepThem) {
  int x = 1;
  EXPECT_EQ(copiesToAdd(x, /*nowait=*/true), 2);
  EXPECT_EQ(x, 42);
}

TEST_F(HostArguments, LeaveAnEarlierMappingWhereItIs) {
  int x = 1;
  enter({whole(x, to)});
  EXPECT_EQ(copiesToAdd(x), 0);
  EXPECT_EQ(x, 1);
  leave({whole(x, from)});
  EXPECT_EQ(x, 42);
}

TEST_F(Regions, OnTheHostsNumberAreLeftToTheCaller) {
  EXPECT_NE(program.run({}, [](auto) { FAIL(); }, omp_get_initial_device()), 0);
}

TEST_F(Regions, PackTheirPrivateItems) {
  std::array<char, 3> text{'a', 'b', 'c'};
  alignas(32) std::array<double, 5> numbers{1, 2, 3, 4, 5};
  constexpr uint64_t firstprivate = isPrivate | to | parameter;
  program.run({whole(text, firstprivate), whole(numbers, firstprivate)}, [](auto arguments) {
    EXPECT_EQ(as<char>(arguments[0])[2], 'c');
    EXPECT_EQ(arguments[1] % 32, 0U);
    EXPECT_EQ(as<double>(arguments[1])[4]++, 5);
  });
  EXPECT_EQ(numbers[4], 5);
  EXPECT_EQ(fake::counts.allocations, 1);
  EXPECT_EQ(fake::counts.writes, 1);
}

TEST_F(Regions, RedirectWhatALambdaCaptures) {
  for (const uint64_t closureType : {isPrivate | to, tofrom}) {
    int x = 1;
    int *closure = &x;
    program.run({whole(closure, closureType | parameter),
                 {&closure, &x, sizeof x, memberOfFirst | pointerAndObject | literal | implicit},
                 whole(x, tofrom)},
                [&](auto arguments) {
                  int *captured = *as<int *>(arguments[0]);
                  EXPECT_NE(captured, &x);
                  ++*captured;
                });
    EXPECT_EQ(x, 2);
    EXPECT_EQ(closure, &x);
  }
}

TEST_F(Regions, SeeGlobalsUntilTheirModuleCloses) {
  int global = 1;
  int linked = 5;
  int *cell = &linked;
  {
    Program library({{"global", &global, bytesOf(7)}, {"cell", &cell, bytesOf(nullptr), 1}});
    library.run({whole(global, tofrom), {&cell, &linked, sizeof linked, tofrom | pointerAndObject}},
                [](auto) {
                  **static_cast<int **>(fake::global("cell")) +=
                      *static_cast<int *>(fake::global("global"));
                });
    EXPECT_EQ(linked, 12);
    leave({whole(global, from | remove)});
    EXPECT_EQ(global, 1);
    update({whole(global, from)});
    EXPECT_EQ(global, 7);
  }
  EXPECT_FALSE(isMapped(&global));
  EXPECT_EQ(fake::counts.images, 1);
}

TEST_F(Regions, TranslateIndirectFunctions) {
  const char function = 0;
  Program library({{"f", &function, bytesOf(uint64_t{0x1230}), OffloadEntry::indirectFlag},
                   {"f.host", nullptr, bytesOf(nullptr)}});
  library.run({section(&function, 0, 0, parameter | implicit)}, [&](auto arguments) {
    EXPECT_EQ(arguments[0], 0x1230U);
    EXPECT_EQ(*static_cast<const char **>(fake::global("f.host")), &function);
  });
}

TEST_F(Regions, IgnoreVtableEntries) {
  const std::array<void *, 3> vtable{};
  const Program library({{"vtable", &vtable, bytesOf(vtable), OffloadEntry::vtableFlag}});
  EXPECT_FALSE(isMapped(&vtable));
}

TEST_F(Regions, UseHostMemoryWhereUnifiedMemoryIsRequired) {
  int x = 1;
  int *cell = &x;
  Program library({{"x_decl_tgt_ref_ptr", &cell, bytesOf(nullptr)}}, true);
  const auto expectAtHome = [&](bool expected) {
    return [&, expected](auto arguments) {
      EXPECT_EQ(arguments[0] == addressOf(&x), expected);
      EXPECT_EQ(*static_cast<int **>(fake::global("x_decl_tgt_ref_ptr")), &x);
    };
  };
  library.run({whole(x, tofrom | present | parameter)}, expectAtHome(true),
              fake::unifiedMemoryDevice);
  EXPECT_EQ(fake::counts.allocations, 0);
  library.run({whole(x, tofrom | close | parameter)}, expectAtHome(false),
              fake::unifiedMemoryDevice);
  EXPECT_DEATH(library.run({}, [](auto) {}), "requires unified_shared_memory, but .* device 0");
}

TEST_F(Regions, ThatFaultNameTheirUnmappedPointers) {
  const double unmapped = 0;
  Clause pointer = section(&unmapped, 0, 0, parameter | implicit);
  pointer.name = ";weights;x.c;3;4;;";
  EXPECT_DEATH(program.run({pointer}, [](auto) { throw std::runtime_error("illegal address"); }),
               R"(target region step\(double\*\):7: illegal address.*not mapped: 'weights')");
}

TEST_F(Regions, ThatFaultNameThePointersInTheirStructs) {
  double mapped = 0;
  double forgotten = 0;
  const std::array<double *, 3> fields{&mapped, nullptr, &forgotten};
  Clause holder = whole(fields, to | parameter);
  holder.name = ";grid;x.c;3;4;;";
  const auto fault = [&](int device) {
    program.run(
        {holder, whole(mapped, to), attachment(fields[0])},
        [](auto) { throw std::runtime_error("failed"); }, device);
  };
  EXPECT_DEATH(fault(0), "not mapped: byte 16 of 'grid' = 0x[0-9a-f]+;");
  EXPECT_DEATH(fault(fake::unifiedMemoryDevice), ": failed\n$");
}

} // namespace
} // namespace ompspirv::test
