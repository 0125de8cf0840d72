// The dynamic loader makes one variable of those that several libraries define under one name, as
// they do for every inline variable and static member of a template. The device follows it.
#pragma once

#include "host/devices/Registry.h"
#include "omp-spirv/rtl.h"

#include <string_view>
#include <unordered_map>

namespace ompspirv {

/// Answers the plugin's question of which host variable a module means by a name.
class HostVariables {
public:
  explicit HostVariables(const Module &module);
  HostVariables(const HostVariables &) = delete;
  HostVariables &operator=(const HostVariables &) = delete;

  const tgt_rtl_host_variables forPlugin;

private:
  /// 0 if no other module can mean the same.
  [[nodiscard]] Address identify(const std::string &name) const;
  [[nodiscard]] Address askLoader(const std::string &name) const;

  const Module &module;
  std::unordered_map<std::string_view, Address> entries;
};

/// The first definition in this order is the one that counts, and gives the initial value.
std::vector<Module> inLookupOrder(std::vector<Module> modules);

} // namespace ompspirv
