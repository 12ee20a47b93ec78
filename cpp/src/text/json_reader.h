#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace transartm {

// Reads JSON of a shape that the caller knows. Anything else is a FormatError about `what`.
class JsonReader {
 public:
  JsonReader(std::string_view text, std::string what) : rest_(text), what_(std::move(what)) {}

  // Calls `read_value` with each key.
  void Object(const std::function<void(const std::string& key)>& read_value);
  std::vector<std::string> Strings();
  std::string String();
  size_t Count();
  bool Flag();
  [[noreturn]] void Refuse() const;

 private:
  void SkipSpace();
  bool Accept(std::string_view token);
  void Expect(std::string_view token);
  void Items(std::string_view open, std::string_view close, const std::function<void()>& read);
  char Take();
  char32_t Escape();
  char32_t CodeUnit();

  std::string_view rest_;
  std::string what_;
};

}  // namespace transartm
