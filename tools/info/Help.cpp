#include "tools/info/Help.h"

#include "common/Settings.h"

#include <sstream>

namespace ompspirv {
namespace {

constexpr std::string_view usage = R"(Usage: omp-spirv-info [--json]
       omp-spirv-info [--json] [--extract DIR] PROGRAM

Without a program, lists the devices in OpenMP's order, and each driver that was
skipped and why. With an executable or shared library, lists its kernels.

  --json           Print JSON.
  --extract DIR    Write each SPIR-V module to a file in DIR.
  --help           Print this text; --help=markdown prints the settings as a table.
  --version        Print the version.

Settings, which programs read from the environment:
)";

void printWrapped(std::ostream &out, const std::string &text) {
  constexpr size_t width = 80;
  constexpr std::string_view indent = "     ";
  std::istringstream words(text);
  std::string line(indent);
  for (std::string word; words >> word; line += ' ' + word)
    if (line.size() + 1 + word.size() > width) {
      out << line << '\n';
      line = indent;
    }
  out << line << '\n';
}

} // namespace

void printHelp(std::ostream &out) {
  out << usage;
  for (const Setting *setting : settings::all) {
    out << "\n  " << setting->name << '=' << setting->values << '\n';
    printWrapped(out, std::string(setting->meaning) +
                          " Default: " + std::string(setting->byDefault) + '.');
  }
}

void printSettingsAsMarkdown(std::ostream &out) {
  out << "| Variable | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const Setting *setting : settings::all) {
    out << "| `" << setting->name << "` | `";
    for (const char letter : setting->values)
      out << (letter == '|' ? std::string_view("`, `") : std::string_view(&letter, 1));
    out << "` | " << setting->byDefault << " | " << setting->meaning << " |\n";
  }
}

} // namespace ompspirv
