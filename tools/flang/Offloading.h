// What becomes of stock flang's jobs for the host when the program offloads to SPIR-V.
#pragma once

#include "tools/flang/Directives.h"
#include "tools/flang/Jobs.h"

#include <filesystem>

namespace ompspirv {

struct Offloading {
  /// For the device's compile alone.
  Arguments deviceOptions;
  /// For `spirv-link`.
  Arguments linkerOptions;
  /// An empty folder.
  std::filesystem::path scratch;
  bool isVerbose = false;

  void run(const Job &job) const;

private:
  void compile(const Job &job) const;
  /// False if the source needs no change.
  [[nodiscard]] bool amendSource(Job host, Directives &directives) const;
  [[nodiscard]] Job forDevice(const Job &job) const;
  void link(const Job &job) const;
  void runPlainly(const Job &job) const;
  void show(const Job &job) const;
  void runWithPlugin(Job job, const std::string &form, const std::string &output,
                     bool showsWarnings) const;
};

} // namespace ompspirv
