#include "base/text.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <vector>

#include "transartm/error.h"

namespace transartm {
namespace {

constexpr size_t kLongestQuote = 80;

// The length of the well-formed character that starts the text, or 0.
size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xF8   ? 0
                        : lead >= 0xF0 ? 4
                        : lead >= 0xE0 ? 3
                        : lead >= 0xC0 ? 2
                                       : 0;
  if (length == 0 || length > text.size()) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < kSmallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (letter != b[j]);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

template <typename... Values>
std::string Printed(const char* format, Values... values) {
  char buffer[64];
  std::snprintf(buffer, sizeof(buffer), format, values...);
  return buffer;
}

}  // namespace

bool IsUtf8(std::string_view text) {
  unsigned char bits = 0;  // most text is ASCII, which this vectorised loop shows
  for (const char byte : text) bits |= byte;
  if (bits < 0x80) return true;
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string Quote(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty() && quoted.size() < kLongestQuote) {
    const size_t length = CharacterLength(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    if (length == 0 || lead < ' ') {
      quoted += Printed("\\x%02x", lead);
    } else {
      quoted += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return quoted + (text.empty() ? "'" : "...'");
}

std::string QuoteList(std::span<const std::string> names, size_t most) {
  if (names.empty()) return "none";
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) {
    list += (i == 0 ? "" : ", ") + Quote(names[i]);
  }
  if (names.size() > most) list += " and " + std::to_string(names.size() - most) + " more";
  return list;
}

std::string FormatNumber(double value) { return Printed("%g", value); }

std::string FormatBytes(double bytes) {
  constexpr const char* kUnits[] = {"bytes", "kB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < std::size(kUnits); ++unit) bytes /= 1000;
  return Printed(unit == 0 ? "%.0f %s" : "%.1f %s", bytes, kUnits[unit]);
}

size_t IndexOfName(std::string_view parameter, std::string_view what, std::string_view name,
                   std::span<const std::string> known) {
  const auto found = std::find(known.begin(), known.end(), name);
  if (found != known.end()) return found - known.begin();

  std::vector<std::pair<size_t, size_t>> ranked;
  for (size_t i = 0; i < known.size(); ++i) {
    const std::string_view other = std::string_view(known[i]).substr(0, kLongestQuote);
    ranked.emplace_back(EditDistance(name.substr(0, kLongestQuote), other), i);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> nearest;
  for (const auto& [distance, i] : ranked) nearest.push_back(known[i]);
  throw InvalidArgument(std::string(parameter) + ": unknown " + std::string(what) + " " +
                        Quote(name) + "; nearest names: " + QuoteList(nearest));
}

}  // namespace transartm
