#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace transartm {

class Collection;
class Regularizer;
class Score;

struct ModelOptions {
  size_t num_topics = 50;
  // Distinct names, which then decide the number of topics. Otherwise topic_0, topic_1 and so on.
  std::vector<std::string> topic_names;
  // Names for sets of topics, usable wherever topics are listed.
  std::map<std::string, std::vector<std::string>> topic_groups;
  uint64_t seed = 0;
  // 0 is every core that the process may use. Results do not depend on it.
  size_t num_threads = 0;
  // tau_k. A type that is not listed weighs 1.
  std::map<std::string, double> transaction_weights;
  // Multiplies the one-vertex transactions of a modality.
  std::map<std::string, double> modality_weights;
  std::vector<std::shared_ptr<const Regularizer>> regularizers;
  // Recorded in the history at every update, beside a Perplexity unless one has that name.
  std::vector<std::shared_ptr<const Score>> scores;
  // One block of Phi for each modality, instead of one for each type and modality.
  bool shared_phi = false;
  size_t num_document_passes = 10;
  // Repeat instead until a container's theta moves by at most this (summed over topics), or 1,000
  // times.
  std::optional<double> theta_tolerance;
};

// Lets a fit that was killed go on where it stood, to the very bits of an uninterrupted one.
struct Checkpoint {
  // Where the file exists, the same call with the same data and settings resumes from it, and any
  // other call is refused. It is a model file, and holds the result once the fit has ended.
  // Empty for no checkpoints.
  std::string path;
  // The least time between saves. By default saving takes at most 5% of the time.
  std::optional<double> seconds;
};

struct FitOptions {
  // Stop here at the latest.
  std::optional<size_t> max_passes;
  Checkpoint checkpoint;
  // If set, the history also scores this collection after each update, under "validation.". Theta
  // comes from half of each container and the likelihood from the other. The fit is not affected.
  const Collection* validation = nullptr;
};

struct OfflineOptions {
  size_t num_collection_passes = 10;
  // The share of the old counters that a pass keeps.
  double decay = 0;
  // One for each batch, or none. They scale the counters, not theta.
  std::vector<double> batch_weights;
  Checkpoint checkpoint;
  const Collection* validation = nullptr;  // as in FitOptions
};

// One synchronisation of online EM: n = decay * n + weight * (the counters of the batches before
// `end_batch` that no earlier update has taken).
struct OnlineUpdate {
  size_t end_batch = 0;
  double decay = 1;
  double weight = 1;
};

struct OnlineOptions {
  // Workers go on with the previous Phi while the next is built, exactly one update behind.
  bool asynchronous = false;
  // Update i, counted from 1 across calls, has weight (tau0 + i)^-kappa and decay 1 - weight.
  double tau0 = 1;
  double kappa = 0.5;
  size_t update_every = 1;  // batches
  // Replaces the three settings above.
  std::vector<OnlineUpdate> updates;
  std::vector<double> batch_weights;
  Checkpoint checkpoint;
  const Collection* validation = nullptr;  // as in FitOptions
};

// The kernels that this CPU can run, slowest first: "baseline", then "avx2" and "avx512". The last
// is used unless the environment variable TRANSARTM_ISA names another.
std::vector<std::string> InstructionSets();

}  // namespace transartm
