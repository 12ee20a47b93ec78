#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/model.h"

// Learning from data that never ends.

namespace transartm {

// Remembers the topic counts n_td of containers whose transactions come a few at a time, so that
// each new lot updates theta without the earlier ones. It may be used from many threads.
class ThetaTracker {
 public:
  struct Options {
    // Beyond this many, those that have gone longest without an update are forgotten.
    size_t max_containers = 1'000'000;
    // A container's past loses half its weight with every so many new transactions of its own.
    std::optional<double> half_life;
  };

  explicit ThetaTracker(const Options& options);
  ThetaTracker(ThetaTracker&& other) noexcept;
  ThetaTracker& operator=(ThetaTracker&& other) noexcept;
  ~ThetaTracker();

  const Options& options() const;
  size_t size() const;
  bool contains(std::string_view id) const;
  // As in the metadata of the latest update.
  Metadata metadata() const;

  // Adds the transactions of `data` to their containers, all or none, and returns their new theta.
  // The model may go on learning between calls. One that was fitted afresh is refused.
  Theta Update(const MasterModel& model, const Collection& data, const Monitor& monitor = {});
  // Of these containers, or of all with the least recently updated first. Throws InvalidArgument
  // for an unknown id. A topic that was added after a container's last update has a share of 0.
  Theta Get(const MasterModel& model, std::optional<std::span<const std::string>> ids = {}) const;
  // The counts n_td of these containers; zeros for an unknown one.
  Matrix Counts(const ModelState& model, const StringTable& ids) const;

  // As those of MasterModel.
  void Save(const std::filesystem::path& path, const Monitor& monitor = {}) const;
  static ThetaTracker Load(const std::filesystem::path& path, const Monitor& monitor = {});
  std::string ToBytes() const;
  static ThetaTracker FromBytes(std::string_view bytes);

 private:
  class Impl;

  static ThetaTracker FromStored(const StoredModel& stored, const std::string& source);

  std::unique_ptr<Impl> impl_;
};

struct PartialFitOptions {
  // The share of the old counters that each batch keeps.
  double decay = 1;
  // How often a batch is read. Each pass after the first replaces the batch's counters with better
  // ones, inferred as in Fit from the Phi that the pass before has left. By default 12 for a
  // model that Fit began, and otherwise 1, which is plain online EM.
  std::optional<size_t> passes;
  // The most vertices that each block of Phi keeps after the call. Those with the largest counts
  // stay, but a fifth of the places go first to vertices of this call, so that new ones can grow.
  std::optional<size_t> max_vertices;
  // Topics to add, each seeded with containers that are alike and that the model explains badly.
  // An empty name becomes topic_N. The whole collection then makes one update.
  std::vector<std::string> new_topics;
  // Add only the topics that raise the mean log-likelihood of a transaction by this much.
  double min_gain = 0;
  // If set, containers are explained together with their earlier transactions.
  const ThetaTracker* past = nullptr;
};

}  // namespace transartm
