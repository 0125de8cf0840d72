#include "Harness.h"

#include <climits>
#include <numeric>

namespace ompspirv::test {
namespace {

using Routines = HostTest;
constexpr int host = fake::deviceCount;

TEST_F(Routines, CopyBoxesBetweenAnyTwoPlaces) {
  constexpr std::array<size_t, 3> shape{4, 5, 6};
  constexpr size_t count = shape[0] * shape[1] * shape[2];
  constexpr size_t bytes = count * sizeof(int);
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);

  using Triple = std::array<size_t, 3>;
  for (const auto &[volume, to, from] :
       {std::array<Triple, 3>{{{2, 3, 4}, {1, 2, 0}, {2, 0, 1}}},
        std::array<Triple, 3>{{{2, 3, 6}, {0, 1, 0}, {1, 2, 0}}},
        std::array<Triple, 3>{{{3, 5, 6}, {1, 0, 0}, {0, 0, 0}}}}) {
    std::vector<int> expected(count, -1);
    for (size_t i = 0; i < volume[0]; ++i)
      for (size_t j = 0; j < volume[1]; ++j)
        for (size_t k = 0; k < volume[2]; ++k)
          expected[((i + to[0]) * shape[1] + j + to[1]) * shape[2] + k + to[2]] =
              numbers[((i + from[0]) * shape[1] + j + from[1]) * shape[2] + k + from[2]];

    for (const int sourceDevice : {0, 1, host})
      for (const int destinationDevice : {0, host}) {
        void *source = omp_target_alloc(bytes, sourceDevice);
        void *destination = omp_target_alloc(bytes, destinationDevice);
        std::vector<int> result(count);
        omp_target_memset(destination, 0xff, bytes, destinationDevice);
        EXPECT_EQ(omp_target_memcpy(source, numbers.data(), bytes, 0, 0, sourceDevice, host), 0);
        EXPECT_EQ(omp_target_memcpy_rect(destination, source, sizeof(int), 3, volume.data(),
                                         to.data(), from.data(), shape.data(), shape.data(),
                                         destinationDevice, sourceDevice),
                  0);
        EXPECT_EQ(omp_target_memcpy(result.data(), destination, bytes, 0, 0, -1, destinationDevice),
                  0);
        EXPECT_EQ(result, expected) << "from " << sourceDevice << " to " << destinationDevice;
        omp_target_free(source, sourceDevice);
        omp_target_free(destination, destinationDevice);
      }
  }
}

TEST_F(Routines, AnswerEdgeCases) {
  int x = 0;
  EXPECT_EQ(omp_get_num_devices(), fake::deviceCount);
  EXPECT_EQ(omp_target_alloc(0, 0), nullptr);
  EXPECT_EQ(omp_target_memcpy(nullptr, nullptr, 0, 0, 0, 0, host), 0);
  EXPECT_EQ(omp_target_memcpy_rect(nullptr, nullptr, 0, 0, nullptr, nullptr, nullptr, nullptr,
                                   nullptr, 0, host),
            INT_MAX);
  EXPECT_FALSE(isMapped(nullptr, host));
  EXPECT_TRUE(isMapped(&x, host));
  EXPECT_EQ(omp_get_mapped_ptr(&x, host), &x);
  EXPECT_EQ(omp_get_mapped_ptr(&x, 0), nullptr);
  EXPECT_FALSE(omp_target_is_accessible(&x, sizeof x, 0));
  EXPECT_TRUE(omp_target_is_accessible(&x, sizeof x, fake::unifiedMemoryDevice));
  for (int device = 0; device <= host; ++device)
    EXPECT_EQ(omp_get_device_from_uid(omp_get_uid_from_device(device)), device);
  EXPECT_EQ(omp_get_device_from_uid("other"), omp_invalid_device);
  EXPECT_DEATH(omp_target_alloc(1, omp_invalid_device), "omp_target_alloc: there is no device -2");
}

TEST_F(Routines, ThatFailSayWhy) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(omp_target_alloc(2 * fake::memoryBytes, 0), nullptr);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "omp-spirv: omp_target_alloc failed: out of device memory\n");
}

TEST_F(Routines, AssociateUntilToldOtherwise) {
  int x = 1;
  auto *block = static_cast<int *>(omp_target_alloc(2 * sizeof x, 0));
  EXPECT_EQ(omp_target_associate_ptr(&x, block, sizeof x, sizeof x, 0), 0);
  EXPECT_EQ(omp_target_associate_ptr(&x, block, sizeof x, sizeof x, 0), 0);
  EXPECT_NE(omp_target_associate_ptr(&x, block, sizeof x, 0, 0), 0);
  enter({whole(x, always | to | hold)});
  EXPECT_EQ(block[1], 1);
  EXPECT_NE(omp_target_disassociate_ptr(&x, 0), 0);
  leave({whole(x, hold | remove)});
  EXPECT_EQ(omp_target_disassociate_ptr(&x, 0), 0);
  EXPECT_FALSE(isMapped(&x));
  omp_target_free(block, 0);

  enter({whole(x, to)});
  EXPECT_NE(omp_target_disassociate_ptr(&x, 0), 0);
  leave({whole(x, 0)});
}

} // namespace
} // namespace ompspirv::test
