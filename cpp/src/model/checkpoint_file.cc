#include "model/checkpoint_file.h"

#include <algorithm>
#include <filesystem>

#include "base/hash.h"
#include "base/settings.h"
#include "em/remote_batches.h"
#include "io/model_file.h"
#include "model/storage.h"

namespace transartm {
namespace {

const std::string kPrefix = "checkpoint.";
constexpr double kLeastSeconds = 1;
constexpr double kWorkPerSave = 20;

template <typename Item>
uint64_t HashItems(uint64_t seed, const Item* items, size_t count) {
  return HashText(seed, {reinterpret_cast<const char*>(items), count * sizeof(Item)});
}

template <typename Items>
uint64_t HashItems(uint64_t seed, const Items& items) {
  return HashItems(seed, items.data(), items.size());
}

uint64_t HashData(uint64_t hash, const Collection& data, const Monitor& monitor) {
  if (const auto* remote = RemoteBatches::Of(data)) return Combine(hash, remote->fingerprint());
  StopCheck check_stop(monitor);
  for (VertexId vertex = 0; vertex < data.vocabulary().size(); ++vertex) {
    hash = HashText(hash + data.vocabulary().block_of(vertex), data.vocabulary().name(vertex));
  }
  for (size_t index = 0; index < data.num_batches(); ++index) {
    const auto batch = data.LoadBatch(index);
    hash = HashItems(HashItems(hash, batch->container_offsets), batch->weights);
    hash = HashItems(HashItems(hash, batch->edge_offsets), batch->vertices);
    check_stop();
  }
  return hash;
}

uint64_t HashOptions(uint64_t hash, ModelOptions options) {
  options.num_threads = 0;
  return HashText(hash, EncodeModel(ToStored(options, {})));
}

uint64_t HashState(const ModelState& state) {
  return HashItems(state.num_updates, state.phi->data(), state.phi->rows() * state.phi->stride());
}

// Moves out the entries whose names start with kPrefix.
template <typename Map>
Map Unprefixed(Map& entries) {
  Map found;
  for (auto& [name, value] : entries) {
    if (name.starts_with(kPrefix)) found[name.substr(kPrefix.size())] = std::move(value);
  }
  return found;
}

template <typename Map>
void AddPrefixed(Map entries, Map& to) {
  for (auto& [name, value] : entries) to[kPrefix + name] = std::move(value);
}

}  // namespace

std::optional<StateStore::Origin> InterruptedAt(const Checkpoint& checkpoint,
                                                const StateStore& store) {
  const bool resumes = store.unfinished && store.unfinished->path == checkpoint.path &&
                       std::filesystem::exists(checkpoint.path);
  return resumes ? store.unfinished : std::nullopt;
}

CheckpointFile::CheckpointFile(const Checkpoint& checkpoint, std::string_view call,
                               std::span<const double> settings, const ModelOptions& options,
                               const Collection& data, StateStore& start, StateStore& store,
                               const Monitor& monitor)
    : checkpoint_(checkpoint), options_(options), store_(store), monitor_(monitor) {
  if (checkpoint.path.empty()) {
    store.unfinished.reset();
    return;
  }
  if (checkpoint.seconds) RequireRange("checkpoint seconds", *checkpoint.seconds, 0, 1e9);
  const StateStore::Origin origin =
      InterruptedAt(checkpoint, store)
          .value_or(StateStore::Origin{checkpoint.path, HashState(*start.state()),
                                       start.state()->num_online_updates});
  const uint64_t hash =
      HashOptions(HashItems(HashText(origin.state_hash, call), settings), options);
  fingerprint_ = std::to_string(HashData(hash, data, monitor));
  if (std::filesystem::exists(checkpoint.path)) {
    Resume(start);
    PlanNext({});
  } else {
    Write(start, {}, false);  // a path that cannot be written fails now, not an hour into the fit
  }
  store.unfinished = origin;
}

void CheckpointFile::Resume(StateStore& start) {
  StoredModel stored = ReadModel(checkpoint_.path, monitor_);
  if (stored.settings.String(kPrefix + "fingerprint") != fingerprint_) {
    throw InvalidArgument(
        checkpoint_.path + " is not a checkpoint of this fit: the data, the " +
        "settings or the starting point differ. Delete it or choose another file");
  }
  start.Replace(ContentFrom(stored, options_));
  finished_ = stored.settings.Flag(kPrefix + "finished");
  start_ = {stored.settings.Count(kPrefix + "step", 0), Unprefixed(stored.matrices),
            Unprefixed(stored.attachments)};
}

bool CheckpointFile::Due() { return !checkpoint_.path.empty() && Clock::now() >= next_; }

void CheckpointFile::Save(Bookmark bookmark) { Write(store_, std::move(bookmark), false); }

void CheckpointFile::Finish() {
  if (!checkpoint_.path.empty()) Write(store_, {}, true);
  store_.unfinished.reset();
}

void CheckpointFile::Write(const StateStore& store, Bookmark bookmark, bool finished) {
  const Clock::time_point begin = Clock::now();
  StoredModel stored = ToStored(options_, store.content());
  stored.settings.Set(kPrefix + "fingerprint", fingerprint_);
  stored.settings.Set(kPrefix + "step", static_cast<double>(bookmark.step));
  stored.settings.Set(kPrefix + "finished", finished);
  AddPrefixed(std::move(bookmark.matrices), stored.matrices);
  AddPrefixed(std::move(bookmark.attachments), stored.attachments);
  WriteModel(stored, checkpoint_.path, {.should_stop = monitor_.should_stop});
  PlanNext(Clock::now() - begin);
}

void CheckpointFile::PlanNext(std::chrono::duration<double> last_took) {
  const std::chrono::duration<double> pause(
      checkpoint_.seconds.value_or(std::max(kLeastSeconds, kWorkPerSave * last_took.count())));
  next_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(pause);
}

}  // namespace transartm
