#include "io/text_fields.h"

#include <charconv>
#include <cmath>

#ifndef __cpp_lib_to_chars
#include <locale.h>
#include <stdlib.h>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif
#endif

namespace transartm {
namespace {

constexpr std::string_view kEmptyName = "\\empty";
constexpr std::string_view kEscape = "\\x";
constexpr size_t kEscapeLength = 4;

// The ASCII character that an escape at the start of the text stands for.
std::optional<char> EscapedLetter(std::string_view text) {
  if (text.size() < kEscapeLength || !text.starts_with(kEscape)) return std::nullopt;
  unsigned code = 0;
  const char* end = text.data() + kEscapeLength;
  if (std::from_chars(text.data() + kEscape.size(), end, code, 16).ptr != end || code >= 0x80) {
    return std::nullopt;
  }
  return static_cast<char>(code);
}

}  // namespace

std::optional<double> ParseDecimal(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
#ifdef __cpp_lib_to_chars
  double number = NAN;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end) return std::nullopt;
#else  // libc++
  static const locale_t classic = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string terminated(text);
  char* end = nullptr;
  const double number = strtod_l(terminated.c_str(), &end, classic);
  if (*end != '\0' || text.find_first_of("xX") != text.npos) return std::nullopt;
#endif
  return number;
}

void AppendEscaped(std::string_view name, std::string& text) {
  if (name.empty()) text += kEmptyName;
  const bool reserved = name == kBigArtmDefaultModality || name == kBigArtmDefaultType;
  for (const char letter : name) {
    if (IsSeparator(letter) || letter == ':' || letter == '|' || letter == '\\' ||
        (reserved && letter == '@')) {
      constexpr std::string_view kDigits = "0123456789abcdef";
      text.append(kEscape).append({kDigits[letter / 16], kDigits[letter % 16]});
    } else {
      text += letter;
    }
  }
}

std::string_view Unescape(std::string_view field, std::string& scratch) {
  if (field.find('\\') == field.npos) return field;
  scratch.clear();
  if (field == kEmptyName) return scratch;
  while (!field.empty()) {
    const std::optional<char> escaped = EscapedLetter(field);
    scratch += escaped.value_or(field[0]);
    field.remove_prefix(escaped ? kEscapeLength : 1);
  }
  return scratch;
}

}  // namespace transartm
