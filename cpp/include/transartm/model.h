#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "transartm/collection.h"
#include "transartm/evaluation.h"
#include "transartm/history.h"
#include "transartm/model_state.h"
#include "transartm/monitor.h"
#include "transartm/options.h"

namespace transartm {

struct PartialFitOptions;  // in streams.h
struct StoredModel;

// The topics of containers, in input order.
struct Theta {
  StringTable container_ids;
  Matrix values;  // containers x topics
};

// A topic model of a hypergraph.
//
// Const members may be called from any number of threads, also while another thread fits: they see
// the last whole update. Only one thread at a time may change the model; a second gets an Error.
// A call that throws, or is cancelled through its Monitor, leaves the last whole update. Threads
// live for one call. Members that need Phi throw NotFitted before there is one.
class MasterModel {
 public:
  explicit MasterModel(ModelOptions options = {});
  // Goes on from the state of a model with the same topics, without its history.
  MasterModel(ModelOptions options, std::shared_ptr<const ModelState> state);
  // A copy is independent, and cheap until either is fitted further.
  MasterModel(const MasterModel& other);
  MasterModel(MasterModel&& other) noexcept;
  MasterModel& operator=(MasterModel other) noexcept;
  ~MasterModel();
  // A copy without the history. Its options and state belong together, even while another thread
  // adds topics.
  MasterModel Snapshot() const;

  // With `topic_names` and `num_topics` both filled in.
  std::shared_ptr<const ModelOptions> options() const;
  // Once there is a Phi, the number of topics and `shared_phi` must stay; topics may be renamed.
  void SetOptions(ModelOptions options);

  // Starts afresh, and runs our best estimator until it stops improving.
  void Fit(const Collection& data, const FitOptions& options = {}, const Monitor& monitor = {});
  // Starts afresh from a random Phi over the vertices of `data`.
  void Initialize(const Collection& data, const Monitor& monitor = {});
  // Plain EM from the current Phi, initialised from `data` if there is none.
  void FitOffline(const Collection& data, const OfflineOptions& options = {},
                  const Monitor& monitor = {});
  void FitOnline(const Collection& data, const OnlineOptions& options = {},
                 const Monitor& monitor = {});
  // Adds the new vertices and types of `data`, then for each batch sets n = decay * n + its counts.
  void PartialFit(const Collection& data, double decay = 1, const Monitor& monitor = {});
  void PartialFit(const Collection& data, const PartialFitOptions& options,
                  const Monitor& monitor = {});
  // Adds what `other` has learnt since `start`, of which both it and this model began as copies.
  // Vertices are matched by name. Topics that `other` has added follow this model's own.
  void Merge(const MasterModel& other, const MasterModel& start, const Monitor& monitor = {});

  // The two halves of plain EM, for schedules of your own. ProcessBatch returns the counters of
  // `data`, shaped as Phi. Update sets n = decay * n + weight * counts, regularizes and normalises.
  Matrix ProcessBatch(const Collection& data, const Monitor& monitor = {}) const;
  void Update(Matrix counts, double decay = 0, double weight = 1, const Monitor& monitor = {});

  Theta Transform(const Collection& data, const Monitor& monitor = {}) const;
  // With `held_out`, theta comes from a random half of each container and the likelihood from the
  // other half.
  Evaluation Evaluate(const Collection& data, bool held_out = false,
                      const Monitor& monitor = {}) const;
  // Throws InvalidArgument where no transaction is wholly known.
  double Perplexity(const Collection& data, bool held_out = false,
                    const Monitor& monitor = {}) const;

  bool fitted() const;
  // Phi, the counters and their names.
  std::shared_ptr<const ModelState> state() const;
  History history() const;

  // One block of Phi or of the counters. Names may be empty where only one block matches.
  Matrix GetPhi(std::string_view modality = {}, std::string_view transaction_type = {}) const;
  Matrix GetCounts(std::string_view modality = {}, std::string_view transaction_type = {}) const;
  // Replaces or adds a block, whose rows `vertices` names, as a starting point: its columns are
  // normalised and its counters start again from it. `dtype` is as in ModalityInfo.
  void SetPhi(const Block& block, std::span<const std::string> vertices, const Matrix& phi,
              const std::string& dtype = {});

  // One file with everything needed to go on, written atomically. Loading runs no code, and throws
  // FormatError for a damaged file.
  void Save(const std::filesystem::path& path, const Monitor& monitor = {}) const;
  static MasterModel Load(const std::filesystem::path& path, const Monitor& monitor = {});
  std::string ToBytes() const;
  static MasterModel FromBytes(std::string_view bytes);

 private:
  class Impl;

  static MasterModel FromStored(const StoredModel& stored, const std::string& source);

  std::unique_ptr<Impl> impl_;
};

}  // namespace transartm
