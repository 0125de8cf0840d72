#include "tools/info/PluginCall.h"
#include "tools/info/Reports.h"

#include <nlohmann/json.hpp>

namespace ompspirv {

Json describeDevices() {
  int32_t count = 0;
  checkPluginCall(__tgt_rtl_init_plugin(&count));

  Json report{{"devices", Json::array()}, {"skipped", Json::array()}};
  for (int32_t number = 0; number < count; ++number) {
    tgt_rtl_device_info info{};
    checkPluginCall(__tgt_rtl_get_device_info(number, &info));
    report["devices"].push_back({{"number", number},
                                 {"name", info.name},
                                 {"platform", info.platform},
                                 {"backend", info.backend},
                                 {"type", info.is_gpu != 0 ? "gpu" : "cpu"},
                                 {"uid", info.uid},
                                 {"computeUnits", info.compute_units},
                                 {"maxThreads", info.max_threads},
                                 {"memoryBytes", info.memory_bytes},
                                 {"teamMemoryBytes", info.local_memory_bytes},
                                 {"unifiedSharedMemory", info.reaches_host_memory != 0}});
  }
  for (int32_t index = 0; const char *line = __tgt_rtl_skipped_driver(index); ++index)
    report["skipped"].push_back(line);
  return report;
}

void printDevices(const Json &report, std::ostream &out) {
  if (report["devices"].empty())
    out << "No usable device.\n";
  for (const Json &device : report["devices"]) {
    const auto text = [&](const char *key) { return device[key].get<std::string>(); };
    out << "Device " << device["number"] << ": " << text("name") << '\n'
        << "  driver                 " << text("platform") << " (" << text("backend") << ")\n"
        << "  type                   " << text("type") << '\n'
        << "  compute units          " << device["computeUnits"] << '\n'
        << "  threads in a team      " << device["maxThreads"] << '\n'
        << "  memory                 " << (device["memoryBytes"].get<uint64_t>() >> 20) << " MiB\n"
        << "  team memory            " << (device["teamMemoryBytes"].get<uint64_t>() >> 10)
        << " KiB\n"
        << "  unified shared memory  " << (device["unifiedSharedMemory"] == true ? "yes" : "no")
        << '\n';
  }
  for (const Json &line : report["skipped"])
    out << "Skipped: " << line.get<std::string>() << '\n';
}

} // namespace ompspirv
