// Each report is made once, as JSON, and its text form is printed from that.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <optional>
#include <ostream>

namespace ompspirv {

using Json = nlohmann::ordered_json;

/// The devices that a program would get under the current settings, and the drivers passed over.
Json describeDevices();
void printDevices(const Json &report, std::ostream &out);

/// The images in an executable or shared library. Writes their modules to `extractTo`, if given.
Json describeProgram(const std::filesystem::path &program,
                     const std::optional<std::filesystem::path> &extractTo);
void printProgram(const Json &report, std::ostream &out);

} // namespace ompspirv
