// Every environment variable that the product reads. `omp-spirv-info --help` and docs/settings.md
// are made from this table.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ompspirv {

struct Setting {
  const char *name;
  /// The words that it takes, joined by `|`; or TEXT, PATH, NUMBER or BYTES.
  std::string_view values;
  std::string_view byDefault;
  std::string_view meaning;

  /// Each of these gives nothing if the variable is unset or empty.
  [[nodiscard]] std::optional<std::string> text() const;
  /// One of `values`, in lower case. Throws `Error`, listing them, for anything else.
  [[nodiscard]] std::optional<std::string> choice() const;
  /// Decimal or 0x hexadecimal; BYTES may end in K, M or G. Throws `Error` for anything else.
  [[nodiscard]] std::optional<int64_t> number() const;
};

namespace settings {

inline constexpr Setting plugin{
    "LIBOMPTARGET_PLUGIN", "spirv|opencl|level_zero|level0|cuda|amd", "all devices",
    "`spirv` hides the stock library's devices; the others also keep only one back end."};
inline constexpr Setting device{
    "LIBOMPTARGET_SPIRV_DEVICE", "TEXT", "no filter",
    "Keeps the devices whose platform or device name contains the text, in any letter case."};
inline constexpr Setting deviceType{"LIBOMPTARGET_DEVICETYPE", "gpu|cpu|all",
                                    "GPUs if there are any, else CPUs", "Which devices to use."};
inline constexpr Setting targetOffload{
    "OMP_TARGET_OFFLOAD", "default|mandatory|disabled", "default",
    "With no usable device, `default` runs regions on the host and `mandatory` stops; `disabled` "
    "always runs them on the host."};
inline constexpr Setting defaultDevice{"OMP_DEFAULT_DEVICE", "NUMBER", "0",
                                       "The device of constructs without a `device` clause."};
inline constexpr Setting deviceLevel{
    "LIBOMPTARGET_DEVICES", "device|subdevice", "device",
    "`subdevice` makes each tile of a Level Zero GPU a device of its own."};
inline constexpr Setting shape{"LIBOMPTARGET_SPIRV_SHAPE", "cpu|gpu", "the device's own",
                               "Forces one of the two shapes in which every kernel is stored."};
inline constexpr Setting cacheDirectory{"LIBOMPTARGET_SPIRV_CACHE_DIR", "PATH",
                                        "`omp-spirv/kernels` in the user's cache folder",
                                        "Where built kernels are kept."};
inline constexpr Setting cacheSize{"LIBOMPTARGET_SPIRV_CACHE_SIZE", "BYTES", "1G",
                                   "The most that the cache holds; 0 turns it off."};
inline constexpr Setting buildThreads{
    "LIBOMPTARGET_SPIRV_BUILD_THREADS", "NUMBER", "the idle cores, if there are two",
    "How many kernels are built at a time in the background, ahead of need or specialised; 0 turns "
    "both off."};
inline constexpr Setting heapSize{"LIBOMPTARGET_HEAP_SIZE", "BYTES", "256M",
                                  "The heap behind `malloc` and `new` on each device."};
inline constexpr Setting stackSize{
    "LIBOMPTARGET_STACK_SIZE", "BYTES", "16K on a GPU, 256K on a CPU",
    "Each device thread's stack for recursion and variable-length arrays."};
inline constexpr Setting printfSize{"LIBOMPTARGET_SPIRV_PRINTF_SIZE", "BYTES", "8M",
                                    "How much one kernel can print."};
inline constexpr Setting poolThreshold{
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "BYTES", "32M",
    "The largest allocation that is kept for reuse; 0 turns pooling off. An Intel GPU's shared "
    "memory is never pooled."};
inline constexpr Setting wait{
    "LIBOMPTARGET_SPIRV_WAIT", "needed|always", "needed",
    "`always` waits for each region, even where the program cannot tell that it is still queued."};
inline constexpr Setting teams{"OMP_NUM_TEAMS", "NUMBER", "from the loop and the device",
                               "The number of teams where no clause gives one."};
inline constexpr Setting teamsThreadLimit{"OMP_TEAMS_THREAD_LIMIT", "NUMBER", "the device's limit",
                                          "The most threads in a team where no clause says."};
inline constexpr Setting checks{
    "LIBOMPTARGET_SPIRV_CHECKS", "all|addresses", "all",
    "With `addresses`, `-fsanitize=address` lets unwritten memory be read, and gives no warnings."};
inline constexpr Setting info{
    "LIBOMPTARGET_INFO", "NUMBER", "0",
    "What to report, as a sum: 1 arguments, 2 reused mappings, 4 the mapping table, 8 new and "
    "removed mappings, 16 launches, 32 copies, 64 items without a device copy; -1 for all."};
inline constexpr Setting profile{"LIBOMPTARGET_PROFILE", "PATH", "none",
                                 "Writes a trace that Perfetto opens."};
inline constexpr Setting pluginProfile{"LIBOMPTARGET_PLUGIN_PROFILE", "t|1|f|0", "f",
                                       "Prints the time of each kernel and transfer at exit."};
inline constexpr Setting debug{
    "LIBOMPTARGET_SPIRV_DEBUG", "auto|on|off", "auto",
    "Whether a CPU device runs kernels built with `-g -O0` in the form that a debugger can step "
    "through; `auto` does if one is attached."};
inline constexpr Setting translator{"LIBOMPTARGET_SPIRV_TRANSLATOR", "PATH",
                                    "the one found when omp-spirv was built",
                                    "The `llvm-spirv` program, which NVIDIA and AMD cards need for "
                                    "kernels not linked with `--aot`."};
inline constexpr Setting libdevice{"LIBOMPTARGET_SPIRV_LIBDEVICE", "PATH",
                                   "the one found when omp-spirv was built",
                                   "CUDA's `libdevice.10.bc`, needed likewise by NVIDIA cards."};
inline constexpr Setting ocml{"LIBOMPTARGET_SPIRV_OCML", "PATH",
                              "the one found when omp-spirv was built",
                              "ROCm's `ocml.bc`, needed likewise by AMD cards."};
inline constexpr Setting lld{
    "LIBOMPTARGET_SPIRV_LLD", "PATH", "the one found when omp-spirv was built",
    "The `ld.lld` program, needed likewise by AMD cards, and by a link with `-g -O0`."};
inline constexpr Setting clang{"OMP_SPIRV_CLANG", "PATH", "the one found when omp-spirv was built",
                               "The stock clang 22 that our `clang` and `clang++` commands run."};
inline constexpr Setting flang{"OMP_SPIRV_FLANG", "PATH", "the one beside that clang",
                               "The stock flang 22 that our `flang` command runs."};
inline constexpr Setting dependencies{"OMP_SPIRV_DEPS", "PATH",
                                      "the folder used when omp-spirv was built",
                                      "Where set-up installed PoCL and Intel's CPU runtime."};
inline constexpr Setting icdVendors{
    "OCL_ICD_VENDORS", "PATH", "those of `OMP_SPIRV_DEPS` and `/etc/OpenCL/vendors`",
    "Replaces the OpenCL drivers: a folder of `.icd` files, one such file, or a library."};
inline constexpr Setting icdFilenames{"OCL_ICD_FILENAMES", "TEXT", "none",
                                      "More OpenCL driver libraries, joined by colons."};

inline constexpr std::array all{
    &plugin,     &device,         &deviceType,   &deviceLevel,      &targetOffload, &defaultDevice,
    &shape,      &cacheDirectory, &cacheSize,    &buildThreads,     &heapSize,      &stackSize,
    &printfSize, &poolThreshold,  &teams,        &teamsThreadLimit, &wait,          &info,
    &profile,    &pluginProfile,  &translator,   &libdevice,        &ocml,          &lld,
    &clang,      &flang,          &dependencies, &icdVendors,       &icdFilenames,  &debug,
    &checks};

} // namespace settings
} // namespace ompspirv
