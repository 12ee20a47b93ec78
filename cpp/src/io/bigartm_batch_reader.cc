#include <algorithm>
#include <functional>

#include "base/stop_check.h"
#include "io/bigartm_file.h"
#include "io/wire.h"
#include "transartm/bigartm/batches.h"

namespace transartm::bigartm {
namespace {

constexpr VertexId kUnresolved = ~VertexId{0};

struct Item {
  int32_t id = 0;
  std::optional<std::string_view> title;
  std::vector<uint64_t> tokens, starts, types;
  std::vector<float> weights;

  void Read(wire::Reader item) {
    id = 0;
    title.reset();
    for (auto* numbers : {&tokens, &starts, &types}) numbers->clear();
    weights.clear();
    std::vector<wire::Reader> fields;
    while (item.Next()) {
      switch (item.field()) {
        case 1:
          id = static_cast<int32_t>(item.Varint());
          break;
        case 2:
          fields.push_back(item.Message());
          break;
        case 3:
          title = item.String();
          break;
        case 4:
          item.AppendVarints(tokens);
          break;
        case 5:
          item.AppendFixed(weights);
          break;
        case 6:
          item.AppendVarints(starts);
          break;
        case 7:
          item.AppendVarints(types);
          break;
      }
    }
    for (const wire::Reader& field : fields) AppendField(field);
    if (tokens.size() != weights.size())
      throw InvalidArgument("an item needs a weight for each token");
  }

  // How old releases stored tokens.
  void AppendField(wire::Reader field) {
    const size_t weights_before = weights.size();
    std::vector<uint64_t> counts;
    while (field.Next()) {
      if (field.field() == 2) field.AppendVarints(tokens);
      if (field.field() == 3) field.AppendVarints(counts);
      if (field.field() == 20) field.AppendFixed(weights);
    }
    if (weights.size() > weights_before) return;
    for (const uint64_t count : counts)
      weights.push_back(static_cast<float>(static_cast<int32_t>(count)));
  }
};

struct DecodedBatch {
  std::string id;
  std::vector<int32_t> item_ids;
  std::shared_ptr<Batch> batch = std::make_shared<Batch>();
};

class BatchDecoder {
 public:
  using Resolve = std::function<VertexId(const Block&, std::string_view name)>;

  BatchDecoder(std::string_view message, Resolve resolve) : resolve_(std::move(resolve)) {
    if (message.empty()) throw InvalidArgument("it is empty");
    for (wire::Reader reader(message); reader.Next();) {
      switch (reader.field()) {
        case 1:
          tokens_.push_back(reader.String());
          break;
        case 2:
          classes_.push_back(reader.String());
          break;
        case 3:
          items_.push_back(reader.Message());
          break;
        case 5:
          result_.id = reader.String();
          break;
        case 6:
          types_.push_back(reader.String());
          break;
      }
    }
    if (!classes_.empty() && classes_.size() != tokens_.size()) {
      throw InvalidArgument("it needs a class_id for each token");
    }
    vertices_.resize(std::max<size_t>(types_.size(), 1));
  }

  DecodedBatch Decode() && {
    Batch& batch = *result_.batch;
    batch.edge_offsets = {0};
    Item item;
    for (const wire::Reader& message : items_) {
      item.Read(message);
      result_.item_ids.push_back(item.id);
      batch.container_ids.push_back(item.title ? std::string(*item.title)
                                               : std::to_string(item.id));
      AddTransactions(item, batch);
      batch.container_offsets.push_back(static_cast<uint32_t>(batch.num_edges()));
    }
    if (batch.vertices.size() == batch.num_edges()) batch.edge_offsets = std::vector<uint32_t>();
    return std::move(result_);
  }

 private:
  void AddTransactions(const Item& item, Batch& batch) {
    const auto add = [&](size_t type, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) batch.vertices.push_back(Vertex(type, item.tokens[i]));
      batch.weights.push_back(item.weights[begin]);
      batch.edge_offsets.push_back(static_cast<uint32_t>(batch.vertices.size()));
    };
    if (types_.empty() || item.tokens.empty()) {
      for (size_t i = 0; i < item.tokens.size(); ++i) add(0, i, i + 1);
      return;
    }
    if (item.starts.size() != item.types.size() + 1 || item.starts.front() != 0 ||
        item.starts.back() != item.tokens.size() || !std::ranges::is_sorted(item.starts)) {
      throw InvalidArgument("the transactions of item " + std::to_string(item.id) +
                            " do not divide its tokens");
    }
    for (size_t x = 0; x < item.types.size(); ++x) {
      if (item.starts[x] < item.starts[x + 1])
        add(item.types[x], item.starts[x], item.starts[x + 1]);
    }
  }

  VertexId Vertex(uint64_t type, uint64_t token) {
    if (type >= vertices_.size() || token >= tokens_.size()) {
      throw InvalidArgument("an item refers to a token or type that the batch does not list");
    }
    if (vertices_[type].empty()) vertices_[type].assign(tokens_.size(), kUnresolved);
    VertexId& vertex = vertices_[type][token];
    if (vertex == kUnresolved) {
      Block block = ClassBlock(classes_.empty() ? "" : classes_[token]);
      block.type = types_.empty() ? kBigArtmDefaultType : types_[type];
      vertex = resolve_(block, tokens_[token]);
    }
    return vertex;
  }

  Resolve resolve_;
  std::vector<std::string_view> tokens_, classes_, types_;
  std::vector<wire::Reader> items_;
  std::vector<std::vector<VertexId>> vertices_;  // by type and token
  DecodedBatch result_;
};

DecodedBatch Decode(const std::filesystem::path& path, std::string_view message,
                    const Vocabulary& vocabulary, BatchDecoder::Resolve resolve) {
  return Decoding(path, "batch", [&] {
    DecodedBatch decoded = BatchDecoder(message, std::move(resolve)).Decode();
    decoded.batch->Validate(vocabulary);
    return decoded;
  });
}

class BatchFiles : public BatchSource {
 public:
  struct Entry {
    std::filesystem::path path;
    std::shared_ptr<const Batch> held;
    size_t checksum = 0;  // of a batch that is not held
  };

  BatchFiles(std::vector<Entry> entries, std::shared_ptr<const Vocabulary> vocabulary)
      : entries_(std::move(entries)), vocabulary_(std::move(vocabulary)) {}

  std::shared_ptr<const Batch> Load(size_t index) const override {
    const Entry& entry = entries_[index];
    if (entry.held) return entry.held;
    const std::string message = ReadWhole(entry.path);
    if (std::hash<std::string>()(message) != entry.checksum) {
      throw FormatError(QuotePath(entry.path) + " has changed since it was opened");
    }
    const auto find = [&](const Block& block, std::string_view name) {
      return vocabulary_->Find(vocabulary_->FindBlock(block).value(), name).value();
    };
    return Decode(entry.path, message, *vocabulary_, find).batch;
  }

  bool in_memory() const override {
    return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.held != nullptr; });
  }

 private:
  std::vector<Entry> entries_;
  std::shared_ptr<const Vocabulary> vocabulary_;
};

}  // namespace

Corpus OpenBatches(std::vector<BatchFile> files, uint64_t memory_bytes, const Monitor& monitor) {
  const auto vocabulary = std::make_shared<Vocabulary>();
  const auto add = [&](const Block& block, std::string_view name) {
    return vocabulary->Add(vocabulary->AddBlock(block), name);
  };
  Statistics statistics;
  std::vector<BatchFiles::Entry> entries;
  std::vector<std::string> batch_ids;
  std::vector<std::vector<int32_t>> item_ids;
  StopCheck check_stop(monitor);
  uint64_t bytes_read = 0;
  for (BatchFile& file : files) {
    check_stop();
    const std::string message = file.content ? std::move(*file.content) : ReadWhole(file.path);
    DecodedBatch decoded = Decode(file.path, message, *vocabulary, add);
    statistics.Add(*decoded.batch, *vocabulary);
    bytes_read += message.size();
    if (file.content || bytes_read <= memory_bytes) {
      entries.push_back({file.path, std::make_shared<Batch>(*decoded.batch)});  // no spare capacity
    } else {
      entries.push_back({file.path, nullptr, std::hash<std::string>()(message)});
    }
    batch_ids.push_back(decoded.id.empty() ? file.path.string() : decoded.id);
    item_ids.push_back(std::move(decoded.item_ids));
    monitor.Report({"batches", entries.size(), files.size()});
  }
  return {{vocabulary,
           std::move(statistics),
           std::make_shared<BatchFiles>(std::move(entries), vocabulary),
           {},
           true},
          std::move(batch_ids),
          std::move(item_ids)};
}

}  // namespace transartm::bigartm
