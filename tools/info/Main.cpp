// omp-spirv-info: the devices of this machine, or the kernels of a program.
#include "common/Error.h"
#include "tools/info/Help.h"
#include "tools/info/Reports.h"

#include <nlohmann/json.hpp>

#include <getopt.h>

#include <array>
#include <iostream>

namespace ompspirv {
namespace {

constexpr int usageError = 2;

int run(int argc, char **argv) {
  static constexpr auto options =
      std::to_array<option>({{"json", no_argument, nullptr, 'j'},
                             {"extract", required_argument, nullptr, 'x'},
                             {"help", optional_argument, nullptr, 'h'},
                             {"version", no_argument, nullptr, 'v'},
                             {}});
  bool asJson = false;
  std::optional<std::filesystem::path> extractTo;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", options.data(), nullptr)) != -1;) {
    switch (letter) {
    case 'j':
      asJson = true;
      break;
    case 'x':
      extractTo = optarg;
      break;
    case 'h':
      if (optarg != nullptr && std::string_view(optarg) == "markdown")
        printSettingsAsMarkdown(std::cout);
      else
        printHelp(std::cout);
      return 0;
    case 'v':
      std::cout << "omp-spirv " OMP_SPIRV_VERSION "\n";
      return 0;
    default:
      std::cerr << "omp-spirv: see omp-spirv-info --help\n";
      return usageError;
    }
  }

  const int programs = argc - optind;
  if (programs > 1 || (extractTo && programs == 0)) {
    std::cerr << "omp-spirv: name one program; see omp-spirv-info --help\n";
    return usageError;
  }
  const Json report = programs == 0 ? describeDevices() : describeProgram(argv[optind], extractTo);
  if (asJson) // Paths and drivers' names need not be UTF-8.
    std::cout << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  else if (programs == 0)
    printDevices(report, std::cout);
  else
    printProgram(report, std::cout);
  return 0;
}

} // namespace
} // namespace ompspirv

int main(int argc, char **argv) {
  try {
    const int status = ompspirv::run(argc, argv);
    if (!std::cout.flush())
      throw ompspirv::Error("cannot write to standard output");
    return status;
  } catch (const std::exception &failure) {
    std::cerr << "omp-spirv: " << failure.what() << '\n';
    return 1;
  }
}
