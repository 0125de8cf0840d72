// Every program reads its whole manifest when it starts, and simdjson does that many times as
// fast as nlohmann/json. The latter writes it, since it can mend text that is not UTF-8.
#include "common/ManifestJson.h"

#include "common/Error.h"

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <charconv>
#include <utility>

namespace ompspirv {
namespace {

enum class Presence : uint8_t { Required, Optional };

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void forEachKey(Is<Blob> auto &blob, const auto &visit) {
  visit("offset", blob.offset);
  visit("size", blob.size);
  visit("sha256", blob.sha256);
}

void forEachKey(Is<NativeCode> auto &native, const auto &visit) {
  visit("architecture", native.architecture);
  visit("code", native.code);
}

void forEachKey(Is<Variant> auto &variant, const auto &visit) {
  visit("shape", variant.shape);
  visit("spirv", variant.spirv);
  visit("native", variant.native);
  visit("launchFields", variant.launchFields);
  visit("needsWarps", variant.needsWarps, Presence::Optional);
  visit("maxThreads", variant.maxThreads);
  visit("preferredThreads", variant.preferredThreads);
  visit("freeGeometry", variant.freeGeometry);
  visit("loopsOverTeams", variant.loopsOverTeams);
  visit("teamLayout", variant.teamLayout, Presence::Optional);
  visit("iterationsPerThread", variant.iterationsPerThread);
  visit("iterations", variant.iterations, Presence::Optional);
  visit("usesLocalMemory", variant.usesLocalMemory);
  visit("localBytes", variant.localBytes);
  visit("teamAreaBytes", variant.teamAreaBytes);
  visit("threadAreaBytes", variant.threadAreaBytes);
  visit("reductionRecordBytes", variant.reductionRecordBytes);
  visit("plan", variant.plan, Presence::Optional);
  visit("missedPlan", variant.missedPlan, Presence::Optional);
}

void forEachKey(Is<Kernel> auto &kernel, const auto &visit) {
  visit("name", kernel.name);
  visit("location", kernel.location);
  visit("entryPoint", kernel.entryPoint, Presence::Optional);
  visit("arguments", kernel.arguments, Presence::Optional);
  visit("distribution", kernel.distribution);
  visit("bare", kernel.bare);
  visit("reductionResults", kernel.reductionResults, Presence::Optional);
  visit("variants", kernel.variants);
}

void forEachKey(Is<Symbol> auto &symbol, const auto &visit) {
  visit("name", symbol.name);
  visit("offset", symbol.offset);
  visit("size", symbol.size);
  visit("isMovable", symbol.isMovable, Presence::Optional);
}

void forEachKey(Is<Globals> auto &globals, const auto &visit) {
  visit("size", globals.size);
  visit("alignment", globals.alignment);
  visit("initial", globals.initial);
  visit("relocations", globals.relocations);
  visit("symbols", globals.symbols);
}

void forEachKey(Is<Manifest> auto &manifest, const auto &visit) {
  visit("producer", manifest.producer);
  visit("kernels", manifest.kernels);
  visit("globals", manifest.globals);
  visit("debugImage", manifest.debugImage, Presence::Optional);
  visit("hostCode", manifest.hostCode, Presence::Optional);
}

using ArgumentTypes = std::vector<ArgumentType>;

template <class T>
nlohmann::json toJson(const T &value) {
  nlohmann::json json;
  if constexpr (std::same_as<T, ArgumentTypes>) {
    json = printArgumentTypes(value);
  } else if constexpr (std::is_scalar_v<T> || std::same_as<T, std::string>) {
    json = value;
  } else if constexpr (std::ranges::range<T>) {
    json = nlohmann::json::array();
    for (const auto &element : value)
      json.push_back(toJson(element));
  } else {
    forEachKey(value, [&](const char *key, const auto &member, Presence = Presence::Required) {
      json[key] = toJson(member);
    });
  }
  return json;
}

[[noreturn]] void refuseValue(const char *key) {
  throw Error("its manifest has an impossible value for '", key, "'");
}

template <class T>
T valueAs(simdjson::dom::element json, const char *key) {
  T value{};
  if (json.get(value) != simdjson::SUCCESS)
    refuseValue(key);
  return value;
}

/// No kernel's arguments come near this size, and a damaged count must not be allocated.
constexpr uint32_t mostArgumentBytes = 1 << 20;

ArgumentTypes parseArguments(std::string_view text, const char *key) {
  ArgumentTypes arguments;
  uint64_t total = 0;
  for (const char *next = text.data(), *end = next + text.size(); next != end;) {
    ArgumentType &argument = arguments.emplace_back(ArgumentType{ArgumentType::Kind{*next}, 0});
    const bool isKnown = std::string_view("pifb").find(*next) != std::string_view::npos;
    next = std::from_chars(next + 1, end, argument.bytes).ptr;
    total += argument.bytes;
    if (!isKnown || argument.bytes == 0 || total > mostArgumentBytes ||
        (next != end && *next != ' '))
      refuseValue(key);
    if (next != end)
      ++next;
  }
  return arguments;
}

/// Format 1 only counts a kernel's arguments, each of which is a word.
void readArgumentCount(simdjson::dom::object json, Kernel &kernel) {
  const char *key = "argumentCount";
  simdjson::dom::element count;
  if (json[key].get(count) != simdjson::SUCCESS)
    return;
  if (valueAs<uint64_t>(count, key) > mostArgumentBytes / sizeof(uint64_t))
    refuseValue(key);
  kernel.arguments.resize(valueAs<uint64_t>(count, key));
}

template <class T>
T fromJson(simdjson::dom::element json, const char *key) {
  if constexpr (std::same_as<T, ArgumentTypes>) {
    return parseArguments(valueAs<std::string_view>(json, key), key);
  } else if constexpr (std::same_as<T, bool>) {
    return valueAs<bool>(json, key);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(fromJson<std::underlying_type_t<T>>(json, key));
  } else if constexpr (std::is_unsigned_v<T>) {
    const auto number = valueAs<uint64_t>(json, key);
    if (!std::in_range<T>(number))
      refuseValue(key);
    return static_cast<T>(number);
  } else if constexpr (std::same_as<T, std::string>) {
    return std::string(valueAs<std::string_view>(json, key));
  } else if constexpr (std::ranges::range<T>) {
    T list;
    for (const simdjson::dom::element element : valueAs<simdjson::dom::array>(json, key))
      list.push_back(fromJson<typename T::value_type>(element, key));
    return list;
  } else {
    const auto object = valueAs<simdjson::dom::object>(json, key);
    T record;
    forEachKey(record, [&]<class Member>(const char *name, Member &member,
                                         Presence presence = Presence::Required) {
      if (simdjson::dom::element found; object[name].get(found) == simdjson::SUCCESS)
        member = fromJson<Member>(found, name);
      else if (presence == Presence::Required)
        throw Error("its manifest lacks the key '", name, "'");
    });
    if constexpr (std::same_as<T, Kernel>)
      readArgumentCount(object, record);
    return record;
  }
}

} // namespace

std::string printArgumentTypes(std::span<const ArgumentType> arguments) {
  std::string text;
  for (const ArgumentType &argument : arguments)
    text += concat(text.empty() ? "" : " ", static_cast<char>(argument.kind), argument.bytes);
  return text;
}

std::string printManifest(const Manifest &manifest) {
  // A file name need not be UTF-8.
  return toJson(manifest).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Manifest parseManifest(std::span<const char> text) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const simdjson::error_code fault = parser.parse(text.data(), text.size()).get(root))
    throw Error("its manifest is not JSON (", simdjson::error_message(fault), ")");
  return fromJson<Manifest>(root, "the whole");
}

} // namespace ompspirv
