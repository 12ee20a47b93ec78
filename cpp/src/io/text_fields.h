#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "transartm/vocabulary.h"

// The names and numbers on a line of a Vowpal Wabbit or UCI file.

namespace transartm {

// What BigARTM's files call the unnamed modality and type.
inline constexpr std::string_view kBigArtmDefaultModality = "@default_class";
inline constexpr std::string_view kBigArtmDefaultType = "@default_transaction";

// The names that a reader gives them: see ReadOptions::bigartm.
inline std::string_view UnnamedModality(bool bigartm) {
  return bigartm ? kBigArtmDefaultModality : kDefaultModality;
}
inline std::string_view UnnamedType(bool bigartm) {
  return bigartm ? kBigArtmDefaultType : kDefaultType;
}

// Spaces and control characters part fields.
inline bool IsSeparator(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

// Removes the next field from the text and returns it. Empty if there is none.
inline std::string_view TakeField(std::string_view& text) {
  size_t begin = 0;
  while (begin < text.size() && IsSeparator(text[begin])) ++begin;
  size_t end = begin;
  while (end < text.size() && !IsSeparator(text[end])) ++end;
  const std::string_view field(text.data() + begin, end - begin);
  text.remove_prefix(end);
  return field;
}

// At most 15 digits and nothing else, so that a double holds it too.
inline std::optional<uint64_t> ParseWhole(std::string_view text) {
  if (text.empty() || text.size() > 15) return std::nullopt;
  uint64_t number = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number;
}

// Any decimal number, "nan" or "inf", whatever the locale. One that no double can hold gives NaN.
std::optional<double> ParseDecimal(std::string_view text);

// The same, with a short cut for the usual case.
inline std::optional<double> ParseNumber(std::string_view text) {
  if (const auto whole = ParseWhole(text)) return static_cast<double>(*whole);
  return ParseDecimal(text);
}

// Appends a name as one field that has no special meaning: \x20 for a space, and so on.
void AppendEscaped(std::string_view name, std::string& text);
// The name that a field stands for. It lasts as long as the field and `scratch` do.
std::string_view Unescape(std::string_view field, std::string& scratch);

}  // namespace transartm
