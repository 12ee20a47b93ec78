#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/stop_check.h"
#include "base/text.h"
#include "io/bigartm_file.h"
#include "io/wire.h"
#include "transartm/bigartm/token_matrix.h"

namespace transartm::bigartm {
namespace {

constexpr size_t kChunkValues = 1 << 22;

// One TopicModel message, with its rows still encoded.
struct Chunk {
  std::vector<std::string> topic_names;
  std::vector<std::string_view> tokens, classes;
  std::vector<wire::Reader> weights, indices;

  explicit Chunk(std::string_view message) {
    for (wire::Reader reader(message); reader.Next();) {
      switch (reader.field()) {
        case 3:
          topic_names.emplace_back(reader.String());
          break;
        case 4:
          tokens.push_back(reader.String());
          break;
        case 5:
          weights.push_back(reader.Message());
          break;
        case 6:
          classes.push_back(reader.String());
          break;
        case 8:
          indices.push_back(reader.Message());
          break;
      }
    }
    for (const size_t size : {classes.size(), indices.size()}) {
      if (weights.size() != tokens.size() || (size != 0 && size != tokens.size())) {
        throw InvalidArgument("it needs a class and a row for each token");
      }
    }
  }

  void ReadRow(size_t i, std::span<float> row) const {
    std::vector<float> values;
    std::vector<uint64_t> topics;
    for (wire::Reader reader = weights[i]; reader.Next();) reader.AppendFixed(values);
    if (!indices.empty()) {
      for (wire::Reader reader = indices[i]; reader.Next();) reader.AppendVarints(topics);
    }
    if (topics.empty() && values.size() == row.size()) {
      topics.resize(row.size());
      std::iota(topics.begin(), topics.end(), 0);
    }
    for (size_t k = 0; k < std::max(values.size(), topics.size()); ++k) {
      if (values.size() != topics.size() || topics[k] >= row.size() || !std::isfinite(values[k])) {
        throw InvalidArgument("the row of " + Quote(tokens[i]) +
                              " is not a finite number by topic");
      }
      row[topics[k]] = values[k];
    }
  }
};

std::string EncodeChunk(const TokenMatrix& matrix, std::string_view name,
                        std::span<const VertexId> rows) {
  const Vocabulary& vocabulary = *matrix.tokens->vocabulary;
  wire::Writer message;
  message.String(1, name);
  message.Varint(2, matrix.topic_names.size());
  for (const std::string& topic : matrix.topic_names) message.String(3, topic);
  std::vector<float> values;
  std::vector<uint64_t> topics;
  for (const VertexId row : rows) {
    values.clear();
    topics.clear();
    for (size_t t = 0; t < matrix.topic_names.size(); ++t) {
      if ((*matrix.values)[row][t] == 0) continue;
      values.push_back((*matrix.values)[row][t]);
      topics.push_back(t);
    }
    wire::Writer weights, indices;
    weights.PackedFixed(1, values);
    indices.PackedVarints(1, topics);
    message.String(4, vocabulary.name(row));
    message.Message(5, weights);
    message.String(6, vocabulary.blocks()[vocabulary.block_of(row)].modality);
    message.Message(8, indices);
  }
  return std::move(message).bytes();
}

}  // namespace

Tokens::Tokens(const Vocabulary& listed) : order(listed.size()) {
  std::vector<VertexId> by_block(listed.size());
  std::iota(by_block.begin(), by_block.end(), 0);
  std::ranges::stable_sort(by_block, {}, [&](VertexId token) { return listed.block_of(token); });
  auto grouped = std::make_shared<Vocabulary>();
  for (const VertexId token : by_block) {
    order[token] = grouped->Add(grouped->AddBlock(listed.blocks()[listed.block_of(token)]),
                                listed.name(token));
  }
  vocabulary = std::move(grouped);
}

// Each message follows its length in decimal digits, which the tag of its field 1 ends.
void ReadMessages(const std::filesystem::path& path,
                  const std::function<void(std::string_view)>& visit) {
  Decoding(path, "model file", [&] {
    InputFile file(path);
    char letter = 1;
    file.Read({&letter, 1});
    AfterVersion({&letter, 1});
    std::string digits, message;
    while (file.Read({&letter, 1}) == 1) {
      if (letter != '\n' && digits.size() < 12) {
        digits += letter;
        continue;
      }
      const uint64_t length = ParseWhole(digits).value_or(0);
      if (length == 0) throw InvalidArgument("a chunk has no length");
      if (length > file.size()) break;
      message.assign(length, letter);
      if (file.Read(std::span(message).subspan(1)) != length - 1) break;
      visit(message);
      digits.clear();
    }
    if (!digits.empty()) throw InvalidArgument("it is cut short");
  });
}

void WriteMessages(const std::filesystem::path& path, size_t count,
                   const std::function<std::string(size_t)>& message) {
  AtomicFile file(path);
  file.Write(kFormatVersion);
  for (size_t index = 0; index < count; ++index) {
    const std::string bytes = message(index);
    file.Write(std::to_string(bytes.size()));
    file.Write(bytes);
  }
  file.Commit();
}

// The file is read twice, for the tokens and then the values, so that it is never held whole.
TokenMatrix LoadMatrix(const std::filesystem::path& path, const Monitor& monitor) {
  StopCheck check_stop(monitor);
  std::vector<std::string> topics;
  Vocabulary listed;
  ReadMessages(path, [&](std::string_view message) {
    check_stop();
    const Chunk chunk(message);
    if (topics.empty()) topics = chunk.topic_names;
    if (topics != chunk.topic_names ||
        std::set(topics.begin(), topics.end()).size() != topics.size()) {
      throw InvalidArgument("its topics repeat, or differ between chunks");
    }
    for (size_t i = 0; i < chunk.tokens.size(); ++i) {
      const size_t next = listed.size();
      const Block block = ClassBlock(chunk.classes.empty() ? "" : chunk.classes[i]);
      if (listed.Add(listed.AddBlock(block), chunk.tokens[i]) != next) {
        throw InvalidArgument("it lists " + Quote(chunk.tokens[i]) + " twice");
      }
    }
  });
  if (topics.empty() || listed.size() == 0) throw FormatError(QuotePath(path) + " holds no matrix");

  const auto tokens = std::make_shared<Tokens>(listed);
  const auto values = std::make_shared<Matrix>(listed.size(), topics.size());
  size_t done = 0;
  ReadMessages(path, [&](std::string_view message) {
    const Chunk chunk(message);
    if (done + chunk.tokens.size() > listed.size())
      throw InvalidArgument("it changed while it was read");
    for (size_t i = 0; i < chunk.tokens.size(); ++i) {
      if (i % 1024 == 0) check_stop();
      chunk.ReadRow(i, (*values)[tokens->order[done++]]);
    }
  });
  return {std::move(topics), tokens, values};
}

void SaveMatrix(const TokenMatrix& matrix, std::string_view name, const std::filesystem::path& path,
                const Monitor& monitor) {
  const std::span<const VertexId> rows = matrix.tokens->order;
  const size_t length = std::max<size_t>(kChunkValues / matrix.topic_names.size(), 1);
  StopCheck check_stop(monitor);
  WriteMessages(path, (rows.size() + length - 1) / length, [&](size_t index) {
    check_stop();
    return EncodeChunk(
        matrix, name, rows.subspan(index * length, std::min(length, rows.size() - index * length)));
  });
}

}  // namespace transartm::bigartm
