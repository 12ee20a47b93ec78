#include "recommend/recommender_file.h"

#include <algorithm>
#include <cmath>

#include "base/settings.h"
#include "data/edge_checks.h"
#include "io/settings_codec.h"
#include "io/vocabulary_codec.h"
#include "transartm/limits.h"

namespace transartm::recommend {
namespace {

enum Field {
  kSettings = 2,
  kSeed,
  kMetadata,
  kVertices,
  kContainers,
  kContainerOffsets,
  kEdgeOffsets,
  kEdgeVertices,
  kWeights,
  kRaisedPhi,
  kBlend,
  kContextBlend,
};

constexpr size_t kMostStarts = 100;
constexpr double kLeastPower = 0.3;
// Far above what learning gives, and low enough that no score overflows.
constexpr float kLargestBlendWeight = 1e6f;

template <typename Number>
void WriteArray(Field field, std::span<const Number> numbers, RecordWriter& records) {
  constexpr size_t kCount = kChunkBytes / sizeof(Number);
  for (size_t at = 0; at < numbers.size(); at += kCount) {
    wire::Writer record;
    record.PackedFixed(field, numbers.subspan(at, std::min(kCount, numbers.size() - at)));
    records.Add(record);
  }
}

void WritePhi(const Matrix& raised, RecordWriter& records) {
  std::vector<float> values;
  for (size_t row = 0; row < raised.rows(); ++row) {
    values.insert(values.end(), raised[row].begin(), raised[row].end());
    if (values.size() * sizeof(float) < kChunkBytes && row + 1 < raised.rows()) continue;
    WriteArray<float>(kRaisedPhi, values, records);
    values.clear();
  }
}

Parameters ToParameters(const Stored& stored) {
  const RecommenderOptions& options = stored.options;
  Parameters all;
  const auto set_count = [&](const char* name, auto count) {
    all.Set(name, static_cast<double>(count));
  };
  all.Set("target", options.target);
  all.Set("transaction_type", options.transaction_type);
  if (options.time) all.Set("time", *options.time);
  if (options.power) all.Set("power", *options.power);
  set_count("validation", options.validation);
  set_count("num_topics", options.num_topics);
  set_count("num_starts", options.num_starts);
  set_count("num_threads", options.num_threads);
  if (!stored.fitted) return all;
  const RecommenderSettings& settings = stored.fitted->learnt.settings;
  all.Set("fit.target", settings.target);
  all.Set("fit.transaction_type", settings.transaction_type);
  all.Set("fit.time", settings.time);
  all.Set("fit.parents", settings.parents);
  all.Set("fit.contexts", settings.contexts);
  all.Set("fit.power", settings.power);
  set_count("fit.validation", settings.validation);
  set_count("fit.num_topics", settings.num_topics);
  set_count("fit.num_rows", stored.fitted->learnt.starts[0]->raised.rows());
  set_count("fit.ordered", stored.fitted->ledger.ordered);
  return all;
}

void Require(bool holds, const char* fault) {
  if (!holds) throw InvalidArgument(fault);
}

ValidationSplit SplitFrom(const Parameters& all, const std::string& name) {
  const size_t number = all.Count(name, 0);
  Require(number <= static_cast<size_t>(ValidationSplit::kRandom), "an unknown validation split");
  return static_cast<ValidationSplit>(number);
}

void CheckLedger(const Ledger& ledger) {
  const Batch& edges = ledger.edges;
  const auto are_offsets = [](const std::vector<uint32_t>& offsets, size_t parts, size_t total) {
    return offsets.size() == parts + 1 && offsets.front() == 0 && offsets.back() == total &&
           std::ranges::is_sorted(offsets);
  };
  Require(ledger.containers.blocks().size() == 1 &&
              are_offsets(edges.container_offsets, ledger.size(), edges.num_edges()) &&
              are_offsets(edges.edge_offsets, edges.num_edges(), edges.vertices.size()),
          "the offsets do not fit the transactions");
  for (size_t x = 0; x < edges.num_edges(); ++x) {
    CheckEdge(edges.edge(x), ledger.vertices);
    RequireRange("a weight", edges.weights[x], 0, kMaxEdgeWeight * (1 + 1e-6));
  }
}

class Reader {
 public:
  Reader(RecordReader& records, const Monitor& monitor) : records_(records), monitor_(monitor) {
    ledger_.edges.container_offsets.clear();
    ledger_.edges.edge_offsets.clear();
  }

  Stored Read() && {
    std::optional<wire::Reader> record = records_.Next();
    for (bool is_first = true; record; record = records_.Next(), is_first = false) {
      while (record->Next()) ReadField(*record);
      if (is_first) ReadSettings();
    }
    records_.ExpectEnd();
    if (starts_.empty()) return {options_};
    Require(filled_ == starts_.size() * start_size(), "Phi is incomplete");
    CheckLedger(ledger_);
    const Catalog catalog(ledger_, learnt_.settings);
    Require(catalog.num_items() > 0 && starts_[0]->raised.rows() <= catalog.num_rows(),
            "Phi does not fit the vertices");
    learnt_.starts.assign(starts_.begin(), starts_.end());
    ProcessorPool pool(options_.num_threads, monitor_);
    auto fitted = std::make_shared<Fitted>(std::move(ledger_), std::move(learnt_), pool);
    for (const bool with_contexts : {false, true}) {
      const std::vector<float>& weights = fitted->learnt.blends[with_contexts].weights;
      const Inputs inputs = ShapeOfInputs(fitted->catalog, fitted->counts, with_contexts);
      Require(weights.size() == Blend::SizeFor(inputs) &&
                  std::ranges::all_of(weights,
                                      [](float w) { return std::abs(w) <= kLargestBlendWeight; }),
              "a blend does not fit its inputs");
    }
    return {options_, std::move(fitted)};
  }

 private:
  size_t start_size() const { return starts_[0]->raised.rows() * starts_[0]->raised.columns(); }

  void ReadField(const wire::Reader& record) {
    switch (record.field()) {
      case kSettings:
        return ReadParameter(record.Message(), all_);
      case kSeed:
        options_.seed = record.Fixed64();
        return;
      case kMetadata:
        return ReadMetadata(record.Message(), ledger_.metadata);
      case kVertices:
        return ReadVocabulary(record.Message(), ledger_.vertices);
      case kContainers:
        return ReadVocabulary(record.Message(), ledger_.containers);
      case kContainerOffsets:
        return record.AppendFixed(ledger_.edges.container_offsets);
      case kEdgeOffsets:
        return record.AppendFixed(ledger_.edges.edge_offsets);
      case kEdgeVertices:
        return record.AppendFixed(ledger_.edges.vertices);
      case kWeights:
        return record.AppendFixed(ledger_.edges.weights);
      case kRaisedPhi:
        return ReadPhi(record);
      case kBlend:
      case kContextBlend:
        return record.AppendFixed(learnt_.blends[record.field() == kContextBlend].weights);
    }
  }

  void ReadSettings() {
    options_.target = all_.String("target");
    options_.transaction_type = all_.String("transaction_type");
    if (all_.values().contains("time")) options_.time = all_.String("time");
    options_.power = all_.OptionalNumber("power");
    options_.validation = SplitFrom(all_, "validation");
    options_.num_topics = all_.Count("num_topics", 0);
    options_.num_starts = all_.Count("num_starts", 0);
    options_.num_threads = all_.Count("num_threads", 0);
    CheckOptions(options_);
    if (!all_.values().contains("fit.target")) return;
    const RecommenderSettings& settings =
        learnt_.settings = {all_.String("fit.target"),       all_.String("fit.transaction_type"),
                            all_.String("fit.time"),         all_.Strings("fit.parents"),
                            all_.Strings("fit.contexts"),    SplitFrom(all_, "fit.validation"),
                            all_.Count("fit.num_topics", 0), options_.num_starts,
                            all_.Number("fit.power", 0)};
    ledger_.ordered = all_.Flag("fit.ordered");
    RequireRange("power", settings.power, kLeastPower, 1);
    RequireRange("num_topics", static_cast<double>(settings.num_topics), 1, kMaxTopics);
    const size_t rows = all_.Count("fit.num_rows", 0);
    Require(rows > 0 && rows <= records_.remaining() / sizeof(float) / settings.num_topics /
                                    settings.num_starts,
            "it is cut short");
    while (starts_.size() < settings.num_starts) {
      starts_.push_back(std::make_shared<Start>(
          Start{static_cast<float>(settings.power), Matrix(rows, settings.num_topics)}));
    }
  }

  void ReadPhi(const wire::Reader& record) {
    std::vector<float> values;
    record.AppendFixed(values);
    Require(!starts_.empty() && values.size() <= starts_.size() * start_size() - filled_,
            "Phi is too long");
    Require(std::ranges::all_of(values, [](float v) { return v > 1e-12f && v < 1.01f; }),
            "Phi has a value out of range");
    const size_t topics = learnt_.settings.num_topics;
    for (size_t at = 0; at < values.size();) {
      const size_t count = std::min(values.size() - at, topics - filled_ % topics);
      float* row = starts_[filled_ / start_size()]->raised.data(filled_ % start_size() / topics);
      std::copy_n(&values[at], count, row + filled_ % topics);
      at += count;
      filled_ += count;
    }
  }

  RecordReader& records_;
  const Monitor& monitor_;
  Parameters all_;
  RecommenderOptions options_;
  Ledger ledger_;
  Learnt learnt_;
  std::vector<std::shared_ptr<Start>> starts_;
  size_t filled_ = 0;  // values of Phi
};

}  // namespace

void CheckOptions(const RecommenderOptions& options) {
  RequireRange("num_starts", static_cast<double>(options.num_starts), 1, kMostStarts);
  RequireRange("num_topics", static_cast<double>(options.num_topics), 0, kMaxTopics);
  RequireRange("num_threads", static_cast<double>(options.num_threads), 0, kMaxThreads);
  if (options.power) RequireRange("power", *options.power, kLeastPower, 1);
}

void WriteRecommender(const Stored& stored, RecordWriter::Output output, const Monitor& monitor) {
  RecordWriter records(kRecommenderKind, std::move(output), monitor);
  wire::Writer head;
  head.Varint(kFormatVersionField, kFormatVersion);
  WriteParameters(ToParameters(stored), kSettings, head);
  head.Fixed64(kSeed, stored.options.seed);
  if (stored.fitted) head.Message(kMetadata, WriteMetadata(stored.fitted->ledger.metadata));
  records.Add(head);
  if (stored.fitted) {
    const Ledger& ledger = stored.fitted->ledger;
    const Learnt& learnt = stored.fitted->learnt;
    WriteVocabulary(ledger.vertices, kVertices, records);
    WriteVocabulary(ledger.containers, kContainers, records);
    WriteArray<uint32_t>(kContainerOffsets, ledger.edges.container_offsets, records);
    WriteArray<uint32_t>(kEdgeOffsets, ledger.edges.edge_offsets, records);
    WriteArray<uint32_t>(kEdgeVertices, ledger.edges.vertices, records);
    WriteArray<float>(kWeights, ledger.edges.weights, records);
    for (const auto& start : learnt.starts) WritePhi(start->raised, records);
    WriteArray<float>(kBlend, learnt.blends[0].weights, records);
    WriteArray<float>(kContextBlend, learnt.blends[1].weights, records);
  }
  records.Finish();
}

Stored ReadRecommender(RecordReader records, const Monitor& monitor) {
  return Decoding(records.name(), [&] { return Reader(records, monitor).Read(); });
}

}  // namespace transartm::recommend
