#pragma once

#include <cmath>
#include <map>
#include <span>
#include <string>

#include "base/text.h"
#include "transartm/error.h"
#include "transartm/parameters.h"

namespace transartm {

// A map from names to numbers is stored as the two lists `name`.keys and `name`.values.
inline void SetMap(Parameters& parameters, const std::string& name,
                   const std::map<std::string, double>& map) {
  std::vector<std::string> keys;
  std::vector<double> values;
  for (const auto& [key, value] : map) {
    keys.push_back(key);
    values.push_back(value);
  }
  parameters.Set(name + ".keys", std::move(keys));
  parameters.Set(name + ".values", std::move(values));
}

inline std::map<std::string, double> GetMap(const Parameters& parameters, const std::string& name) {
  const std::vector<std::string> keys = parameters.Strings(name + ".keys");
  const std::vector<double> values = parameters.Numbers(name + ".values");
  if (keys.size() != values.size()) throw InvalidArgument(name + " needs one number for each name");
  std::map<std::string, double> map;
  for (size_t i = 0; i < keys.size(); ++i) map[keys[i]] = values[i];
  return map;
}

// Throws InvalidArgument, naming the parameter, for a value outside [low, high] or NaN.
inline void RequireRange(const std::string& name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InvalidArgument(name + " must be from " + FormatNumber(low) + " to " + FormatNumber(high) +
                        ", not " + FormatNumber(value));
}

// For coefficients, which meet float32 counters.
inline void RequireFinite(const std::string& name, std::span<const double> values) {
  for (const double value : values) RequireRange(name, value, -1e30, 1e30);
}

}  // namespace transartm
