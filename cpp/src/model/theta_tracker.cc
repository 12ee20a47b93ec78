#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "base/memory.h"
#include "base/settings.h"
#include "io/model_file.h"
#include "model/checks.h"
#include "model/inference_with_past.h"
#include "model/training_containers.h"
#include "transartm/limits.h"
#include "transartm/streams.h"

namespace transartm {
namespace {

constexpr std::string_view kFileKind = "tracker";

struct Container {
  std::string id;
  // As long as the model had topics at the container's last update.
  std::vector<float> counts;
  std::vector<float> theta;
};

// Containers by id, the least recently updated first.
class RecentContainers {
 public:
  const std::list<Container>& all() const { return containers_; }

  const Container* Find(std::string_view id) const {
    const auto found = places_.find(id);
    return found == places_.end() ? nullptr : &*found->second;
  }

  // Makes it the latest, adding it if it is new.
  Container& Touch(std::string_view id) {
    if (const auto found = places_.find(id); found != places_.end()) {
      containers_.splice(containers_.end(), containers_, found->second);
    } else {
      containers_.push_back({std::string(id)});
      places_.emplace(containers_.back().id, std::prev(containers_.end()));
    }
    return containers_.back();
  }

  // Its containers become the latest, in place of any of the same id. Nothing is copied.
  void Append(RecentContainers later) {
    places_.merge(later.places_);  // which leaves behind the ids that both have
    for (const auto& [id, place] : later.places_) {
      auto entry = places_.extract(id);
      containers_.erase(std::exchange(entry.mapped(), place));
      entry.key() = id;
      places_.insert(std::move(entry));
    }
    containers_.splice(containers_.end(), later.containers_);
  }

  void KeepLatest(size_t count) {
    for (; containers_.size() > count; containers_.pop_front()) {
      places_.erase(containers_.front().id);
    }
  }

 private:
  std::list<Container> containers_;
  std::unordered_map<std::string_view, std::list<Container>::iterator> places_;
};

void Fade(const Batch& batch, double half_life, Matrix& past) {
  for (size_t d = 0; d < batch.num_containers(); ++d) {
    double weight = 0;
    for (size_t x = batch.container_offsets[d]; x < batch.container_offsets[d + 1]; ++x) {
      weight += batch.weights[x];
    }
    const auto kept = static_cast<float>(std::exp2(-weight / half_life));
    for (float& count : past[d]) count *= kept;
  }
}

}  // namespace

class ThetaTracker::Impl {
 public:
  void RequireSameTopics(const ModelState& model) const {
    if (num_topics == 0) return;
    if (std::to_string(model.lineage.origin) != origin) {
      throw InvalidArgument(
          "the tracker holds the topics of another fit. Start a new tracker after fitting afresh");
    }
  }

  void RequireAllTopics(const ModelState& model) const {
    RequireSameTopics(model);
    if (model.num_topics() < num_topics) {
      throw InvalidArgument("the tracker has " + std::to_string(num_topics) +
                            " topics, and this older model only " +
                            std::to_string(model.num_topics()));
    }
  }

  StoredModel ToStored() const {
    const std::shared_lock lock(mutex);
    auto ids = std::make_shared<Vocabulary>();
    const BlockId block = ids->AddBlock({"tracker", "container"});
    auto counts = std::make_shared<Matrix>(containers.all().size(), num_topics);
    auto theta = std::make_shared<Matrix>(containers.all().size(), num_topics);
    for (const Container& container : containers.all()) {
      const VertexId row = ids->Add(block, container.id);
      std::ranges::copy(container.counts, counts->data(row));
      std::ranges::copy(container.theta, theta->data(row));
    }
    StoredModel stored{.vocabulary = ids, .metadata = metadata};
    stored.matrices = {{"container_counts", counts}, {"theta", theta}};
    stored.settings.Set("origin", origin);
    stored.settings.Set("max_containers", static_cast<double>(options.max_containers));
    if (options.half_life) stored.settings.Set("half_life", *options.half_life);
    return stored;
  }

  Options options;
  // Held for a whole update, so that two cannot lose each other's counts.
  std::mutex updating;
  // Guards what follows.
  mutable std::shared_mutex mutex;
  RecentContainers containers;
  Metadata metadata;
  std::string origin;     // of the model's lineage
  size_t num_topics = 0;  // the most so far
};

ThetaTracker::ThetaTracker(const Options& options) : impl_(std::make_unique<Impl>()) {
  RequireRange("max_containers", static_cast<double>(options.max_containers), 1, kMaxVertices);
  if (options.half_life) RequireRange("half_life", *options.half_life, 1e-9, 1e30);
  impl_->options = options;
}

ThetaTracker::ThetaTracker(ThetaTracker&& other) noexcept = default;
ThetaTracker& ThetaTracker::operator=(ThetaTracker&& other) noexcept = default;
ThetaTracker::~ThetaTracker() = default;

const ThetaTracker::Options& ThetaTracker::options() const { return impl_->options; }

size_t ThetaTracker::size() const {
  const std::shared_lock lock(impl_->mutex);
  return impl_->containers.all().size();
}

bool ThetaTracker::contains(std::string_view id) const {
  const std::shared_lock lock(impl_->mutex);
  return impl_->containers.Find(id) != nullptr;
}

Metadata ThetaTracker::metadata() const {
  const std::shared_lock lock(impl_->mutex);
  return impl_->metadata;
}

Theta ThetaTracker::Update(const MasterModel& model, const Collection& data,
                           const Monitor& monitor) {
  const std::lock_guard updating(impl_->updating);
  const MasterModel snapshot = model.Snapshot();
  const std::shared_ptr<const ModelState> state = snapshot.state();
  const size_t topics = state->num_topics();
  impl_->RequireAllTopics(*state);
  CheckOrder(*snapshot.options(), data);
  RequireMemory(3.0 * static_cast<double>(Matrix::BytesFor(data.num_containers(), topics)),
                "tracking " + std::to_string(data.num_containers()) + " containers");
  if (contains("0")) WarnIfNumberedAgain(data, monitor);

  ProcessorPool pool(snapshot.options()->num_threads, monitor);
  InferenceWithPast inference(*snapshot.options(), state, data, pool);
  if (data.num_edges() > 0 && !inference.vertices().any_known()) {
    monitor.Warn("no theta changes: " + NothingKnown(*state->layout, data));
  }
  Theta result{.values = Matrix(data.num_containers(), topics)};
  RecentContainers updated;
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const std::shared_ptr<const Batch> batch = data.LoadBatch(index);
    Matrix past = Counts(*state, batch->container_ids);
    if (options().half_life) Fade(*batch, *options().half_life, past);
    const auto [theta, counts] = inference.Run(index, batch, past);
    for (size_t d = 0; d < batch->num_containers(); ++d) {
      Container& container = updated.Touch(batch->container_ids[d]);
      if (container.counts.empty()) {
        container.counts.assign(counts[d].begin(), counts[d].end());
        container.theta.assign(theta[d].begin(), theta[d].end());
      } else {  // a second container of the same id, whose past is there already
        for (size_t t = 0; t < topics; ++t) container.counts[t] += counts[d][t] - past[d][t];
        ThetaFromCounts(*state, container.counts, container.theta);
      }
      std::ranges::copy(container.theta, result.values.data(result.container_ids.size()));
      result.container_ids.push_back(container.id);
    }
    monitor.Report({"batches", index + 1, data.num_batches()});
  }

  const std::unique_lock lock(impl_->mutex);
  impl_->containers.Append(std::move(updated));
  impl_->containers.KeepLatest(options().max_containers);
  impl_->metadata = {data.metadata().container_name, data.metadata().container_dtype};
  impl_->origin = std::to_string(state->lineage.origin);
  impl_->num_topics = topics;
  return result;
}

Theta ThetaTracker::Get(const MasterModel& model,
                        std::optional<std::span<const std::string>> ids) const {
  const std::shared_lock lock(impl_->mutex);
  const std::shared_ptr<const ModelState> state = model.state();
  impl_->RequireAllTopics(*state);
  Theta theta{.values =
                  Matrix(ids ? ids->size() : impl_->containers.all().size(), state->num_topics())};
  const auto append = [&](const Container& container) {
    std::ranges::copy(container.theta, theta.values.data(theta.container_ids.size()));
    theta.container_ids.push_back(container.id);
  };
  if (!ids) {
    std::ranges::for_each(impl_->containers.all(), append);
    return theta;
  }
  for (const std::string& id : *ids) {
    const Container* container = impl_->containers.Find(id);
    if (!container) throw InvalidArgument("the tracker does not hold the container " + Quote(id));
    append(*container);
  }
  return theta;
}

Matrix ThetaTracker::Counts(const ModelState& model, const StringTable& ids) const {
  const std::shared_lock lock(impl_->mutex);
  impl_->RequireSameTopics(model);
  Matrix counts(ids.size(), model.num_topics());
  for (size_t d = 0; d < ids.size(); ++d) {
    if (const Container* container = impl_->containers.Find(ids[d])) {
      // A reader's model may be from just before topics were added.
      std::copy_n(container->counts.begin(), std::min(container->counts.size(), counts.columns()),
                  counts.data(d));
    }
  }
  return counts;
}

void ThetaTracker::Save(const std::filesystem::path& path, const Monitor& monitor) const {
  WriteModel(impl_->ToStored(), path, monitor, kFileKind);
}

ThetaTracker ThetaTracker::Load(const std::filesystem::path& path, const Monitor& monitor) {
  return FromStored(ReadModel(path, monitor, kFileKind), path.string());
}

std::string ThetaTracker::ToBytes() const { return EncodeModel(impl_->ToStored()); }

ThetaTracker ThetaTracker::FromBytes(std::string_view bytes) {
  return FromStored(DecodeModel(bytes), "the data");
}

ThetaTracker ThetaTracker::FromStored(const StoredModel& stored, const std::string& source) {
  try {
    const auto counts = stored.matrices.find("container_counts");
    const auto theta = stored.matrices.find("theta");
    const size_t size = stored.vocabulary->size();
    if (counts == stored.matrices.end() || theta == stored.matrices.end() ||
        counts->second->rows() != size || theta->second->rows() != size ||
        counts->second->columns() != theta->second->columns()) {
      throw InvalidArgument("a matrix is missing or has the wrong shape");
    }
    ThetaTracker tracker(
        {stored.settings.Count("max_containers", 0), stored.settings.OptionalNumber("half_life")});
    for (VertexId row = 0; row < size; ++row) {
      Container& container = tracker.impl_->containers.Touch(stored.vocabulary->name(row));
      container.counts.assign((*counts->second)[row].begin(), (*counts->second)[row].end());
      container.theta.assign((*theta->second)[row].begin(), (*theta->second)[row].end());
    }
    tracker.impl_->metadata = stored.metadata;
    tracker.impl_->origin = stored.settings.String("origin");
    tracker.impl_->num_topics = counts->second->columns();
    return tracker;
  } catch (const InvalidArgument& error) {
    throw FormatError(source + " is not a tracker that this release can use: " + error.what());
  }
}

}  // namespace transartm
