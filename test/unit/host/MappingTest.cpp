#include "Harness.h"

#include <numeric>

namespace ompspirv::test {
namespace {

using Mappings = HostTest;
using Ints = std::array<int, 10>;

Ints counting() {
  Ints values{};
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(Mappings, CopyInWhenNewAndOutWhenLast) {
  int x = 1;
  enter({whole(x, to)});
  x = 2;
  enter({whole(x, to)});
  EXPECT_EQ(onDevice(x), 1);
  leave({whole(x, from)});
  EXPECT_EQ(x, 2);
  leave({whole(x, from)});
  EXPECT_EQ(x, 1);
  EXPECT_FALSE(isMapped(&x));
}

TEST_F(Mappings, OfOneConstructAreNewAndLastTogether) {
  int x = 1;
  program.run({whole(x, parameter), whole(x, to), whole(x, from), whole(x, 0)},
              [](auto arguments) { *as<int>(arguments[0]) += 10; });
  EXPECT_EQ(x, 11);
}

TEST_F(Mappings, HeldOrDeleted) {
  int x = 1;
  enter({whole(x, to | hold)});
  enter({whole(x, to)});
  enter({whole(x, to)});
  leave({whole(x, remove)});
  leave({whole(x, 0)});
  EXPECT_TRUE(isMapped(&x));
  leave({whole(x, hold)});
  EXPECT_FALSE(isMapped(&x));
}

TEST_F(Mappings, GiveAKernelTheBaseOfASection) {
  Ints a = counting();
  const int unmapped = 0;
  program.run({section(a.data(), 0, 0, parameter | implicit), section(a.data(), 4, 2, tofrom),
               section(&unmapped, 0, 0, parameter | implicit)},
              [&](auto arguments) {
                *as<int>(arguments[0] + 5 * sizeof(int)) *= 10;
                EXPECT_EQ(arguments[1], addressOf(&unmapped));
              });
  EXPECT_EQ(a[5], 50);
}

TEST_F(Mappings, OfPartOfAnArrayServeAnImplicitItem) {
  Ints a = counting();
  enter({section(a.data(), 4, 2, to)});
  EXPECT_FALSE(isMapped(a.data()));
  program.run({whole(a, tofrom | parameter | implicit)},
              [](auto arguments) { *as<int>(arguments[0] + 4 * sizeof(int)) = -1; });
  leave({whole(a, from)});
  EXPECT_EQ(a[4], 4);
  leave({section(a.data(), 4, 2, from)});
  EXPECT_EQ(a[4], -1);
}

TEST_F(Mappings, KeepTheAlignmentOfTheirBase) {
  struct alignas(64) {
    std::array<int, 3> before;
    int member;
  } s{};
  enter({{&s, &s.member, sizeof s.member, to}});
  EXPECT_EQ(addressOf(&onDevice(s.member)) % 64, 12U);
  leave({whole(s.member, 0)});
}

TEST_F(Mappings, KeepAlignmentsAboveABlocks) {
  struct alignas(1024) {
    int value = 5;
  } s;
  const char small = 0;
  program.run({whole(small, isPrivate | to), whole(s, isPrivate | to | parameter),
               whole(s, tofrom | parameter)},
              [](auto arguments) {
                EXPECT_EQ((arguments[0] | arguments[1]) % 1024, 0U);
                *as<int>(arguments[1]) += *as<int>(arguments[0]);
              });
  EXPECT_EQ(s.value, 10);
}

TEST_F(Mappings, TakeTheOuterOfTwoAliasesInEitherOrder) {
  for (const uint64_t outerType : {tofrom, tofrom | implicit})
    for (const int outer : {0, 1}) {
      Ints a = counting();
      Clauses clauses(2, section(a.data(), 2, 1, to | parameter));
      clauses[outer] = whole(a, outerType | parameter);
      program.run(clauses, [&](auto arguments) {
        as<int>(arguments[outer])[9] += as<int>(arguments[1 - outer])[2];
      });
      EXPECT_EQ(a[9], 11);
    }
}

TEST_F(Mappings, ReturnDeviceAddressesWithoutCounting) {
  Ints a{};
  const Clauses useDevicePointer{section(a.data(), 0, 0, returnParameter)};
  EXPECT_EQ(addressOf(enter(useDevicePointer)[0]), addressOf(&a));
  enter({whole(a, 0)});
  leave(useDevicePointer);
  EXPECT_EQ(addressOf(enter(useDevicePointer)[0]), addressOf(&onDevice(a)));
  leave({whole(a, 0)});
}

TEST_F(Mappings, AttachedPointersKeepEachSidesValue) {
  Ints a = counting();
  struct {
    int before;
    int *pointer;
    int after;
  } s{1, a.data(), 2};
  enter({whole(s, to), section(s.pointer, 2, 3, to), attachment(s.pointer, 2)});
  const Address attached = addressOf(&onDevice(a[2])) - (2 * sizeof(int));
  EXPECT_EQ(addressOf(onDevice(s).pointer), attached);

  s.after = 3;
  program.run({whole(s, always | tofrom | parameter)}, [&](auto arguments) {
    auto &copy = *as<decltype(s)>(arguments[0]);
    EXPECT_EQ(addressOf(copy.pointer), attached);
    copy.before = copy.after;
  });
  EXPECT_EQ(s.before, 3);
  EXPECT_EQ(s.pointer, a.data());
  leave({whole(s, from), section(s.pointer, 2, 3, 0), attachment(s.pointer, 2)});
  EXPECT_EQ(s.pointer, a.data());
}

TEST_F(Mappings, AttachOnlyWhenOneSideIsNew) {
  Ints a{};
  int *pointer = a.data();
  enter({whole(pointer, to), whole(a, to)});
  enter({whole(a, to), attachment(pointer)});
  EXPECT_EQ(onDevice(pointer), a.data());
  leave({whole(pointer, 0), whole(a, remove)});
}

TEST_F(Mappings, StridedUpdatesStartAtTheirOffset) {
  Ints a{};
  enter({whole(a, to)});
  a = counting();
  const std::array<StridedDimension, 2> everyThird{{{1, 3, 12}, {0, 1, 4}}};
  update({{&a, &everyThird, 2, to | strided}});
  EXPECT_EQ(onDevice(a), (Ints{0, 1, 0, 0, 4, 0, 0, 7, 0, 0}));

  onDevice(a).fill(-1);
  fake::counts.reads = 0;
  update({{&a, &everyThird, 3 * sizeof(int), from | strided}});
  EXPECT_EQ(a, (Ints{0, -1, 2, 3, -1, 5, 6, -1, 8, 9}));
  EXPECT_EQ(fake::counts.reads, 1);
  leave({whole(a, 0)});
}

struct Series {
  int length;
  int *data;
};

/// What clang makes of `declare mapper(Series s) map(s.length, s.data[:s.length])`.
void mapSeries(void *handle, char *base, char *begin, int64_t size, uint64_t type,
               const char *name) {
  __tgt_push_mapper_component(handle, base, begin, size, (type & ~tofrom) | implicit, name);
  for (Series &s : std::span(reinterpret_cast<Series *>(begin), size / sizeof(Series))) {
    auto *element = reinterpret_cast<char *>(&s);
    const uint64_t parent = __tgt_mapper_num_components(handle) << memberOfShift;
    const uint64_t member = parent + memberOfFirst + (type & tofrom);
    __tgt_push_mapper_component(handle, element, element, sizeof s, parent, nullptr);
    __tgt_push_mapper_component(handle, element, element, sizeof s.length, member, nullptr);
    __tgt_push_mapper_component(handle, reinterpret_cast<char *>(&s.data),
                                reinterpret_cast<char *>(s.data), s.length * sizeof(int),
                                member | pointerAndObject, nullptr);
  }
}

TEST_F(Mappings, MappersCopyLargeArraysInFewTransfers) {
  constexpr int count = 30000;
  std::vector<int> values(count, 1);
  std::vector<Series> series;
  series.reserve(count);
  for (int &value : values)
    series.push_back({1, &value});
  Clause deep = section(series.data(), 0, count, tofrom | parameter);
  deep.mapper = mapSeries;

  enter({section(values.data(), 0, count, to)});
  program.run({deep}, [&](auto arguments) {
    for (const Series &s : std::span(as<Series>(arguments[0]), count))
      *s.data += s.length;
  });
  leave({section(values.data(), 0, count, from)});
  EXPECT_EQ(values, std::vector(count, 2));
  EXPECT_EQ(series.back().data, &values.back());
  EXPECT_LE(fake::counts.writes + fake::counts.reads, 4);
}

TEST_F(Mappings, MappersInheritModifiers) {
  int value = 1;
  Series s{1, &value};
  const auto deep = [&](uint64_t type) { return Clause{&s, &s, sizeof s, type, mapSeries}; };
  enter({deep(to)});
  value = 2;
  enter({deep(always | to)});
  EXPECT_EQ(onDevice(value), 2);
  leave({deep(remove)});
  EXPECT_FALSE(isMapped(&value));
}

TEST_F(Mappings, ErrorsNameTheItem) {
  Ints a{};
  Clause named = whole(a, to);
  named.name = ";a[0:10];x.c;3;4;;";
  enter({section(a.data(), 2, 2, to)});
  EXPECT_DEATH(enter({named}), R"('a\[0:10\]' \(40 bytes at .* overlaps the mapping of 8 bytes)");
  leave({section(a.data(), 2, 2, 0)});
  EXPECT_DEATH(enter({section(a.data(), 0, 4, to), section(a.data(), 2, 4, to | implicit)}),
               "overlaps the mapping of 16 bytes");
  named.type |= present;
  EXPECT_DEATH(enter({whole(a, to), named}), "has the 'present' modifier but is not mapped");
  EXPECT_DEATH(update({named}), R"(target update: 'a\[0:10\]'.* is not mapped)");
  EXPECT_DEATH(enter({{&a, &a, 2 * fake::memoryBytes, 0}}), "cannot map .*: out of device memory");
  EXPECT_DEATH(enter({{&a, &a, static_cast<size_t>(-4), 0}}), "has a negative length");
  EXPECT_DEATH(enter({whole(a, to | 0x8000)}), "map bits 0x8000, which clang 22 never sets");
  EXPECT_DEATH(enter({named}, 7), "there is no device 7");
}

} // namespace
} // namespace ompspirv::test
