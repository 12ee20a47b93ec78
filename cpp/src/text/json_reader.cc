#include "text/json_reader.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "text/unicode.h"
#include "transartm/error.h"

namespace transartm {

void JsonReader::Object(const std::function<void(const std::string& key)>& read_value) {
  Items("{", "}", [&] {
    const std::string key = String();
    Expect(":");
    read_value(key);
  });
}

std::vector<std::string> JsonReader::Strings() {
  std::vector<std::string> strings;
  Items("[", "]", [&] { strings.push_back(String()); });
  return strings;
}

std::string JsonReader::String() {
  Expect("\"");
  std::string text;
  for (char c = Take(); c != '"'; c = Take()) {
    if (c == '\\') {
      AppendUtf8(Escape(), text);
    } else {
      text += c;
    }
  }
  return text;
}

size_t JsonReader::Count() {
  SkipSpace();
  size_t count = 0;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), count);
  if (error != std::errc()) Refuse();
  rest_.remove_prefix(end - rest_.data());
  return count;
}

bool JsonReader::Flag() { return Accept("true") || (!Accept("false") && Count() != 0); }

void JsonReader::Refuse() const {
  throw FormatError("this release cannot read " + what_ + ", at " + Quote(rest_));
}

void JsonReader::SkipSpace() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
}

bool JsonReader::Accept(std::string_view token) {
  SkipSpace();
  if (!rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

void JsonReader::Expect(std::string_view token) {
  if (!Accept(token)) Refuse();
}

void JsonReader::Items(std::string_view open, std::string_view close,
                       const std::function<void()>& read) {
  Expect(open);
  if (Accept(close)) return;
  do read();
  while (Accept(","));
  Expect(close);
}

char JsonReader::Take() {
  if (rest_.empty()) Refuse();
  const char c = rest_.front();
  rest_.remove_prefix(1);
  return c;
}

char32_t JsonReader::Escape() {
  constexpr std::string_view kLetters = "\"\\/bfnrt", kMeanings = "\"\\/\b\f\n\r\t";
  const char letter = Take();
  if (const size_t at = kLetters.find(letter); at != kLetters.npos) return kMeanings[at];
  if (letter != 'u') Refuse();
  const char32_t high = CodeUnit();
  if (high < 0xD800 || high > 0xDFFF) return high;
  if (high > 0xDBFF || Take() != '\\' || Take() != 'u') Refuse();
  const char32_t low = CodeUnit();
  if (low < 0xDC00 || low > 0xDFFF) Refuse();
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

char32_t JsonReader::CodeUnit() {
  const char digits[] = {Take(), Take(), Take(), Take()};
  uint32_t unit = 0;
  if (std::from_chars(digits, std::end(digits), unit, 16).ptr != std::end(digits)) Refuse();
  return unit;
}

}  // namespace transartm
