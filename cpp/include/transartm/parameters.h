#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace transartm {

// Named lists of numbers or of strings: how settings are stored and cross language boundaries.
// A scalar is a list of one. Getters throw InvalidArgument, naming the parameter, for a value of
// the wrong kind or length; a missing or empty list gives the fallback or an empty list.
class Parameters {
 public:
  using Value = std::variant<std::vector<double>, std::vector<std::string>>;

  void Set(const std::string& name, double value) { values_[name] = std::vector<double>{value}; }
  void Set(const std::string& name, const std::string& value) {
    values_[name] = std::vector<std::string>{value};
  }
  void Set(const std::string& name, std::vector<double> values) {
    values_[name] = std::move(values);
  }
  void Set(const std::string& name, std::vector<std::string> values) {
    values_[name] = std::move(values);
  }

  std::optional<double> OptionalNumber(const std::string& name) const;
  double Number(const std::string& name, double fallback) const;
  // A whole number from 0 to 2^53.
  size_t Count(const std::string& name, size_t fallback) const;
  bool Flag(const std::string& name, bool fallback = false) const;
  std::string String(const std::string& name, const std::string& fallback = {}) const;
  std::vector<double> Numbers(const std::string& name) const;
  std::vector<std::string> Strings(const std::string& name) const;

  const std::map<std::string, Value>& values() const { return values_; }
  bool operator==(const Parameters&) const = default;

 private:
  std::map<std::string, Value> values_;
};

// A regularizer or score as a model file holds it.
struct Spec {
  std::string kind;
  Parameters parameters;

  bool operator==(const Spec&) const = default;
};

}  // namespace transartm
