#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace ompspirv {

template <class... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// The one error type. Its text is for the user: what failed, on what, and the remedy if there is
/// one. Each C entry point and each `main` catches it.
class Error : public std::runtime_error {
public:
  template <class... Parts>
  explicit Error(const Parts &...parts) : std::runtime_error(concat(parts...)) {}
};

} // namespace ompspirv
