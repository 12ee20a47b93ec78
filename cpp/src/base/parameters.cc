#include "transartm/parameters.h"

#include <cmath>

#include "base/text.h"
#include "transartm/error.h"

namespace transartm {
namespace {

template <typename Item>
std::vector<Item> List(const Parameters& parameters, const std::string& name, const char* kind) {
  const auto found = parameters.values().find(name);
  if (found == parameters.values().end()) return {};
  if (const auto* list = std::get_if<std::vector<Item>>(&found->second)) return *list;
  if (std::visit([](const auto& list) { return list.empty(); }, found->second)) return {};
  throw InvalidArgument(name + " takes " + kind);
}

template <typename Item>
std::optional<Item> Single(const std::vector<Item>& list, const std::string& name) {
  if (list.size() > 1) throw InvalidArgument(name + " takes one value, not a list");
  return list.empty() ? std::nullopt : std::optional(list[0]);
}

}  // namespace

std::vector<double> Parameters::Numbers(const std::string& name) const {
  return List<double>(*this, name, "numbers, not text");
}

std::vector<std::string> Parameters::Strings(const std::string& name) const {
  return List<std::string>(*this, name, "text, not numbers");
}

std::optional<double> Parameters::OptionalNumber(const std::string& name) const {
  return Single(Numbers(name), name);
}

double Parameters::Number(const std::string& name, double fallback) const {
  return OptionalNumber(name).value_or(fallback);
}

size_t Parameters::Count(const std::string& name, size_t fallback) const {
  const std::optional<double> value = OptionalNumber(name);
  if (!value) return fallback;
  if (!(*value >= 0 && *value <= 0x1p53 && *value == std::floor(*value))) {
    throw InvalidArgument(name + " must be a whole number from 0 to 2^53, not " +
                          FormatNumber(*value));
  }
  return static_cast<size_t>(*value);
}

bool Parameters::Flag(const std::string& name, bool fallback) const {
  return Number(name, fallback) != 0;
}

std::string Parameters::String(const std::string& name, const std::string& fallback) const {
  return Single(Strings(name), name).value_or(fallback);
}

}  // namespace transartm
