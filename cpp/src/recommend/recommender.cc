#include "transartm/recommender.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/text.h"
#include "model/training_containers.h"
#include "recommend/recommender_file.h"
#include "recommend/training.h"

namespace transartm {

using namespace recommend;

class Recommender::Store {
 public:
  std::shared_ptr<const Fitted> Get() const {
    const std::lock_guard lock(mutex_);
    return fitted_;
  }

  std::shared_ptr<const Fitted> Require() const {
    if (std::shared_ptr<const Fitted> fitted = Get()) return fitted;
    throw NotFitted("the recommender is not fitted yet; call fit first");
  }

  void Set(std::shared_ptr<const Fitted> fitted) {
    const std::lock_guard lock(mutex_);
    fitted_.swap(fitted);
  }

  // Publishes make(), unless another change is under way.
  template <typename Make>
  void Change(Make make) {
    if (changing_.exchange(true)) {
      throw Error("the recommender is being fitted by another call; wait for it to end");
    }
    const std::shared_ptr<void> release(nullptr, [this](void*) { changing_ = false; });
    Set(make());
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Fitted> fitted_;
  std::atomic<bool> changing_ = false;
};

namespace {

// Refuses a collection that has nothing in common with the training data.
void CheckBlocks(const Fitted& fitted, const Collection& data) {
  const std::vector<Block>& blocks = data.vocabulary().blocks();
  const auto is_known = [&](const Block& block) {
    return !!fitted.ledger.vertices.FindBlock(block);
  };
  if (data.num_edges() == 0 || std::ranges::any_of(blocks, is_known)) return;
  const RecommenderSettings& settings = fitted.learnt.settings;
  throw InvalidArgument("the recommender was fitted on the modality " + Quote(settings.target) +
                        " of type " + Quote(settings.transaction_type) + ", but this data has " +
                        QuoteList(data.vocabulary().Modalities()) + " of type " +
                        QuoteList(data.vocabulary().Types()));
}

void WarnOfUnknownItems(const Fitted& fitted, const Collection& data,
                        const std::vector<Meaning>& meanings, const Monitor& monitor) {
  const RecommenderSettings& settings = fitted.learnt.settings;
  const Vocabulary& vocabulary = data.vocabulary();
  const auto block = vocabulary.FindBlock({settings.transaction_type, settings.target});
  std::vector<std::string> unknown;
  for (VertexId v = 0; v < meanings.size(); ++v) {
    if (vocabulary.block_of(v) == block && meanings[v].item == kNone &&
        data.statistics().vertex_occurrences[v] > 0) {
      unknown.emplace_back(vocabulary.name(v));
    }
  }
  if (unknown.empty()) return;
  monitor.Warn("the recommender does not know the " + settings.target + " " + QuoteList(unknown) +
               ", which it leaves out of the histories");
}

}  // namespace

Recommender::Recommender(RecommenderOptions options)
    : options_(std::move(options)), store_(std::make_unique<Store>()) {
  CheckOptions(options_);
}

Recommender::Recommender(const Recommender& other) : Recommender(other.options_) {
  store_->Set(other.store_->Get());
}

Recommender& Recommender::operator=(const Recommender& other) {
  options_ = other.options_;
  store_->Set(other.store_->Get());
  return *this;
}

Recommender::~Recommender() = default;

bool Recommender::fitted() const { return store_->Get() != nullptr; }

RecommenderSettings Recommender::settings() const { return store_->Require()->learnt.settings; }

std::shared_ptr<const Metadata> Recommender::metadata() const {
  const std::shared_ptr<const Fitted> fitted = store_->Require();
  return {fitted, &fitted->ledger.metadata};
}

std::vector<std::string> Recommender::container_ids() const {
  const std::shared_ptr<const Fitted> fitted = store_->Require();
  std::vector<std::string> ids;
  for (VertexId d = 0; d < fitted->ledger.size(); ++d) {
    ids.emplace_back(fitted->ledger.containers.name(d));
  }
  return ids;
}

void Recommender::Fit(const Collection& data, const Monitor& monitor) {
  store_->Change([&] {
    ProcessorPool pool(options_.num_threads, monitor);
    Ledger ledger = Appended({}, data, monitor);
    Learnt learnt = Train(ledger, options_, pool, monitor);
    return std::make_shared<Fitted>(std::move(ledger), std::move(learnt), pool);
  });
}

void Recommender::PartialFit(const Collection& data, const Monitor& monitor) {
  if (!fitted()) return Fit(data, monitor);
  store_->Change([&] {
    const std::shared_ptr<const Fitted> old = store_->Require();
    CheckBlocks(*old, data);
    if (old->ledger.Find("0")) WarnIfNumberedAgain(data, monitor);
    ProcessorPool pool(options_.num_threads, monitor);
    return std::make_shared<Fitted>(Appended(old->ledger, data, monitor), old->learnt, pool);
  });
}

Recommendations Recommender::Recommend(std::span<const std::string> containers,
                                       const RecommendOptions& options,
                                       const Monitor& monitor) const {
  const std::shared_ptr<const Fitted> fitted = store_->Require();
  std::vector<Query> queries;
  std::vector<std::string> unknown;
  for (const std::string& id : containers) {
    const std::optional<uint32_t> d = fitted->ledger.Find(id);
    queries.push_back(d ? Query{&fitted->counts.histories, *d, *d} : Query{});
    if (!d) unknown.push_back(id);
  }
  if (!unknown.empty()) {
    monitor.Warn("the recommender has no history of " + QuoteList(unknown) +
                 ", and recommends there what suits anybody");
  }
  ProcessorPool pool(options_.num_threads, monitor);
  return AnswerQueries(*fitted, std::move(queries), options, pool, monitor);
}

Recommendations Recommender::Recommend(const Collection& containers,
                                       const RecommendOptions& options,
                                       const Monitor& monitor) const {
  const std::shared_ptr<const Fitted> fitted = store_->Require();
  CheckBlocks(*fitted, containers);
  const std::vector<Meaning> meanings = fitted->catalog.Translate(containers.vocabulary());
  WarnOfUnknownItems(*fitted, containers, meanings, monitor);
  ProcessorPool pool(options_.num_threads, monitor);
  Histories histories;
  std::vector<Query> queries;
  for (size_t index = 0; index < containers.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = containers.LoadBatch(index);
    histories.Add(*batch, batch->weights, meanings, fitted->catalog, fitted->counts.clock, pool);
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      const uint32_t self = fitted->ledger.Find(batch->container_ids[d]).value_or(kNone);
      queries.push_back({&histories, queries.size(), self});
    }
  }
  return AnswerQueries(*fitted, std::move(queries), options, pool, monitor);
}

Recommendations Recommender::TopItems(size_t n, const Monitor& monitor) const {
  const std::shared_ptr<const Fitted> fitted = store_->Require();
  const ItemPanels& panels = fitted->topics.panels;
  std::vector<Answer> answers(panels.topics());
  ProcessorPool pool(options_.num_threads, monitor);
  panels.Score(
      panels.topics(), [](size_t topic, size_t, float* theta) { theta[topic] = 1; },
      [&](size_t topic, size_t, const float*, float* scores) {
        answers[topic].items = TopN({scores, panels.items()}, n);
      },
      pool);
  return Collect(std::move(answers), fitted->learnt.settings.target,
                 [&](uint32_t item) { return fitted->catalog.name(item); });
}

void Recommender::Save(const std::filesystem::path& path, const Monitor& monitor) const {
  AtomicFile file(path);
  WriteRecommender(
      {options_, store_->Get()}, [&](std::string_view bytes) { file.Write(bytes); }, monitor);
  file.Commit();
}

std::string Recommender::ToBytes() const {
  std::string encoded;
  WriteRecommender({options_, store_->Get()}, [&](std::string_view bytes) { encoded += bytes; },
                   {});
  return encoded;
}

Recommender Recommender::Load(const std::filesystem::path& path, const Monitor& monitor) {
  const Stored stored = ReadRecommender({kRecommenderKind, path, monitor}, monitor);
  Recommender recommender(stored.options);
  recommender.store_->Set(stored.fitted);
  return recommender;
}

Recommender Recommender::FromBytes(std::string_view bytes) {
  const Monitor none;
  const Stored stored =
      ReadRecommender({kRecommenderKind, "the encoded recommender", bytes, none}, none);
  Recommender recommender(stored.options);
  recommender.store_->Set(stored.fitted);
  return recommender;
}

}  // namespace transartm
