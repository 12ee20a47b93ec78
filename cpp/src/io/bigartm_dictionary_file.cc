#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "io/bigartm_file.h"
#include "io/text_lines.h"
#include "io/wire.h"
#include "transartm/bigartm/dictionary.h"

namespace transartm::bigartm {
namespace {

using Pair = TokenDictionary::Pair;

constexpr size_t kRecordPairs = 1 << 22;
constexpr std::string_view kNameMark = "name: ";
constexpr std::string_view kItemsMark = " num_items: ";
constexpr std::string_view kColumns = "token, class_id, token_value, token_tf, token_df";

// Adds the tokens of one DictionaryData to the dictionary, and its pairs to `pairs`.
void Merge(std::string_view message, TokenDictionary& dictionary, std::vector<Pair>& pairs) {
  std::vector<std::string_view> tokens, classes;
  std::vector<float> value, tf, df, pair_values;
  std::vector<uint64_t> first, second;
  for (wire::Reader reader(message); reader.Next();) {
    switch (reader.field()) {
      case 2:
        tokens.push_back(reader.String());
        break;
      case 3:
        classes.push_back(reader.String());
        break;
      case 4:
        reader.AppendFixed(value);
        break;
      case 5:
        reader.AppendFixed(tf);
        break;
      case 6:
        reader.AppendFixed(df);
        break;
      case 7:
        reader.AppendVarints(first);
        break;
      case 8:
        reader.AppendVarints(second);
        break;
      case 9:
        reader.AppendFixed(pair_values);
        break;
      case 10:
        dictionary.num_items = reader.Varint();
        break;
    }
  }
  const auto complete = [&](auto& column) {
    if (!column.empty() && column.size() != tokens.size()) {
      throw InvalidArgument(
          "class_id, token_value, token_tf and token_df need an entry for each token, or none");
    }
    column.resize(tokens.size());
  };
  complete(classes);
  for (auto* column : {&value, &tf, &df}) complete(*column);
  for (size_t i = 0; i < tokens.size(); ++i)
    dictionary.Add(classes[i], tokens[i], value[i], tf[i], df[i]);
  if (first.size() != pair_values.size() || second.size() != pair_values.size()) {
    throw InvalidArgument("a co-occurrence needs two indices and a value");
  }
  const auto id = [](uint64_t index) {
    return static_cast<VertexId>(std::min<uint64_t>(index, UINT32_MAX));
  };
  for (size_t i = 0; i < first.size(); ++i)
    pairs.push_back({id(first[i]), id(second[i]), pair_values[i]});
}

std::string EncodePairs(std::span<const Pair> pairs) {
  std::vector<uint64_t> first, second;
  std::vector<float> values;
  for (const Pair& pair : pairs) {
    first.push_back(pair.first);
    second.push_back(pair.second);
    values.push_back(pair.value);
  }
  wire::Writer message;
  message.PackedVarints(7, first);
  message.PackedVarints(8, second);
  message.PackedFixed(9, values);
  return std::move(message).bytes();
}

std::string Shortest(float number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), number).ptr};
}

float NumberIn(std::string_view field) {
  const std::optional<double> number = ParseNumber(field);
  if (!number || !(std::abs(*number) < 3e38))
    throw InvalidArgument(Quote(field) + " is not a finite number");
  return static_cast<float>(*number);
}

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && IsSeparator(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSeparator(text.back())) text.remove_suffix(1);
  return text;
}

[[noreturn]] void RefuseInText(const TokenDictionary& dictionary, VertexId token) {
  throw InvalidArgument("the text format cannot hold the token " +
                        Quote(dictionary.vocabulary.name(token)) + " of class " +
                        Quote(dictionary.class_of(token)));
}

// From the right, since a token may hold commas.
std::string_view TakeLastColumn(std::string_view& line) {
  const size_t comma = line.rfind(',');
  if (comma == line.npos)
    throw InvalidArgument("expected the five values " + std::string(kColumns));
  const std::string_view column = line.substr(comma + 1);
  line = line.substr(0, comma);
  return Trimmed(column);
}

// Removes "[|class] token" from the line, with any ":value" after it, and returns the token's id.
VertexId TakeToken(const TokenDictionary& dictionary, std::string_view& line,
                   std::string_view class_id, float* value) {
  std::string_view token = TakeField(line);
  if (token.starts_with('|')) {
    class_id = token.substr(1);
    token = TakeField(line);
  }
  if (value) {
    const size_t colon = token.rfind(':');
    const bool is_joined = colon != token.npos && colon + 1 < token.size();
    *value = NumberIn(is_joined ? token.substr(colon + 1) : TakeField(line));
    token = token.substr(0, colon);
  }
  if (const std::optional<VertexId> found = dictionary.Find(class_id, token)) return *found;
  throw InvalidArgument("the vocabulary has no token " + Quote(token) + " of class " +
                        Quote(ClassBlock(class_id).modality));
}

}  // namespace

TokenDictionary DecodeDictionary(std::string_view message) {
  TokenDictionary dictionary;
  std::vector<Pair> pairs;
  Merge(message, dictionary, pairs);
  dictionary.SetPairs(std::move(pairs));
  return dictionary;
}

std::string EncodeDictionary(const TokenDictionary& dictionary, std::string_view name) {
  wire::Writer message;
  message.String(1, name);
  for (VertexId token = 0; token < dictionary.size(); ++token) {
    message.String(2, dictionary.vocabulary.name(token));
    message.String(3, dictionary.class_of(token));
  }
  message.PackedFixed(4, dictionary.value);
  message.PackedFixed(5, dictionary.tf);
  message.PackedFixed(6, dictionary.df);
  message.Varint(10, dictionary.num_items);
  return std::move(message).bytes();
}

TokenDictionary LoadDictionary(const std::filesystem::path& path) {
  const std::string bytes = ReadWhole(path);
  return Decoding(path, "dictionary", [&] {
    TokenDictionary dictionary;
    std::vector<Pair> pairs;
    std::string_view rest = AfterVersion(bytes);
    do {
      const auto length = wire::Load<uint32_t>(Take(rest, sizeof(uint32_t)).data());
      Merge(Take(rest, length), dictionary, pairs);
    } while (!rest.empty());
    dictionary.SetPairs(std::move(pairs));
    return dictionary;
  });
}

void SaveDictionary(const TokenDictionary& dictionary, std::string_view name,
                    const std::filesystem::path& path) {
  AtomicFile file(path);
  const auto write = [&](const std::string& record) {
    if (record.size() > INT32_MAX)
      throw InvalidArgument("the dictionary is too large for BigARTM's format");
    const auto length = static_cast<uint32_t>(record.size());
    file.Write(wire::BytesOf(&length));
    file.Write(record);
  };
  file.Write(kFormatVersion);
  write(EncodeDictionary(dictionary, name));
  const std::span<const Pair> pairs = dictionary.pairs;
  for (size_t first = 0; first < pairs.size(); first += kRecordPairs) {
    write(EncodePairs(pairs.subspan(first, std::min(kRecordPairs, pairs.size() - first))));
  }
  file.Commit();
}

TokenDictionary ReadDictionaryText(const TextSource& text, const Monitor& monitor) {
  TokenDictionary dictionary;
  size_t lines = 0;
  ReadLines(text, monitor, [&](std::string_view line, uint64_t) {
    line = Trimmed(line);
    if (line.empty()) return;
    if (++lines == 1) {
      const size_t mark = line.rfind(kItemsMark);
      const auto count = mark == line.npos
                             ? std::nullopt
                             : ParseWhole(Trimmed(line.substr(mark + kItemsMark.size())));
      if (!count) throw InvalidArgument("expected 'name: NAME num_items: NUMBER'");
      dictionary.num_items = *count;
    } else if (lines == 2) {
      std::string_view columns = kColumns;
      while (columns.find(',') != columns.npos) {
        if (TakeLastColumn(line) != TakeLastColumn(columns))
          throw InvalidArgument("expected the columns " + std::string(kColumns));
      }
    } else {
      const float df = NumberIn(TakeLastColumn(line)), tf = NumberIn(TakeLastColumn(line));
      const float value = NumberIn(TakeLastColumn(line));
      const std::string_view class_id = TakeLastColumn(line);
      dictionary.Add(class_id, Trimmed(line), value, tf, df);
    }
  });
  if (lines < 2)
    throw InvalidArgument(QuotePath(text.name) + " lacks the two header lines of a dictionary");
  return dictionary;
}

std::string DictionaryText(const TokenDictionary& dictionary, std::string_view name) {
  std::string text;
  text.append(kNameMark)
      .append(name)
      .append(kItemsMark)
      .append(std::to_string(dictionary.num_items));
  text.append("\n").append(kColumns).append("\n");
  for (VertexId token = 0; token < dictionary.size(); ++token) {
    const std::string_view word = dictionary.vocabulary.name(token),
                           class_id = dictionary.class_of(token);
    if (word != Trimmed(word) || word.find_first_of("\r\n") != word.npos ||
        class_id != Trimmed(class_id) || class_id.find_first_of(",\r\n") != word.npos) {
      RefuseInText(dictionary, token);
    }
    text.append(word).append(", ").append(class_id);
    for (const float number :
         {dictionary.value[token], dictionary.tf[token], dictionary.df[token]}) {
      text.append(", ").append(Shortest(number));
    }
    text += '\n';
  }
  return text;
}

TokenDictionary WithPairsFrom(TokenDictionary dictionary, const TextSource& text, bool symmetric,
                              const Monitor& monitor) {
  std::vector<Pair> pairs;
  ReadLines(text, monitor, [&](std::string_view line, uint64_t) {
    if (Trimmed(line).empty()) return;
    const VertexId first = TakeToken(dictionary, line, {}, nullptr);
    while (!Trimmed(line).empty()) {
      float value = 0;
      const VertexId second = TakeToken(dictionary, line, dictionary.class_of(first), &value);
      pairs.push_back({first, second, value});
      if (symmetric) pairs.push_back({second, first, value});
    }
  });
  dictionary.SetPairs(std::move(pairs));
  return dictionary;
}

void WritePairs(const TokenDictionary& dictionary, const std::filesystem::path& path) {
  AtomicFile file(path);
  const auto field = [&](VertexId token, std::string_view usual_class) {
    const std::string_view class_id = dictionary.class_of(token),
                           word = dictionary.vocabulary.name(token);
    if (word.empty() || word[0] == '|' || std::ranges::any_of(word, IsSeparator) ||
        std::ranges::any_of(class_id, IsSeparator)) {
      RefuseInText(dictionary, token);
    }
    return (class_id == usual_class ? "" : "|" + std::string(class_id) + " ") + std::string(word);
  };
  for (VertexId first = 0; first < dictionary.size(); ++first) {
    if (dictionary.PairsOf(first).empty()) continue;
    std::string line = field(first, kBigArtmDefaultModality);
    for (const Pair& pair : dictionary.PairsOf(first)) {
      line += " " + field(pair.second, dictionary.class_of(first)) + ":" + Shortest(pair.value);
    }
    file.Write(line + "\n");
  }
  file.Commit();
}

}  // namespace transartm::bigartm
