#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "transartm/prediction.h"

namespace transartm {

// What Recommender::Fit hides from itself to choose its settings.
enum class ValidationSplit {
  kAuto,      // the first of the following that the data allows
  kTime,      // the latest transactions of all
  kContexts,  // all that a container did in some context, such as a user's tags of an artist
  kLast,      // the last transactions of some containers
  kRandom,    // any transactions of some containers
};

struct RecommenderOptions {
  // The block whose vertices, the items, are recommended. Names may be empty where only one block
  // matches.
  std::string target;
  std::string transaction_type;
  // The modality that tells a transaction's time, by numbers or ISO dates. Empty for none. By
  // default one of dates, or one of numbers that is named like "week" or "timestamp".
  std::optional<std::string> time;
  ValidationSplit validation = ValidationSplit::kAuto;
  // Of each start. 0 chooses by the size of the data.
  size_t num_topics = 0;
  size_t num_starts = 4;
  // Of tempered EM, from 0.3 to 1. By default it is chosen on the validation split.
  std::optional<double> power;
  uint64_t seed = 0;
  // 0 is every core that the process may use. Results do not depend on it.
  size_t num_threads = 0;
};

// What a fit made of the data, and what it chose.
struct RecommenderSettings {
  std::string target;
  std::string transaction_type;
  // The other modalities of that type. An item fixes its parents, such as its artist. A query may
  // give the contexts, such as a store.
  std::string time;
  std::vector<std::string> parents;
  std::vector<std::string> contexts;
  ValidationSplit validation = ValidationSplit::kRandom;
  size_t num_topics = 0;  // of each start
  size_t num_starts = 0;
  double power = 1;
};

struct RecommendOptions {
  size_t n = 10;
  // Leave out the items that the container already has in transactions of the target's type.
  bool exclude_seen = true;
  // The only items to choose from. Scores do not depend on it, nor on the two above.
  std::optional<std::vector<std::string>> candidates;
  // The context of each query. An empty name gives none; an unknown one is left out with a warning.
  std::vector<GivenVertex> given;
  // These two are for a Recommender. Rank by its topic model alone:
  bool topics_only = false;
  // List so many topics, and so many items of the history, behind each recommendation:
  size_t explain = 0;
};

// A part of an item's topic score.
struct Reason {
  uint32_t id = 0;
  float share = 0;
};

struct Recommendations {
  // Query q has the entries [offsets[q], offsets[q + 1]), best first: n, unless fewer items are
  // left to choose from. Of equal scores, the item that the model met first comes first.
  std::vector<size_t> offsets{0};
  std::vector<uint32_t> items;  // positions in `names`
  std::vector<float> scores;    // p(item | query), which sums to 1 over all items
  // The items that this result mentions, and their modality.
  std::vector<std::string> names;
  std::string modality;
  // With `explain`, by entry and largest first: numbers of topics, and positions in `names`.
  std::vector<std::vector<Reason>> topics;
  std::vector<std::vector<Reason>> history;
};

// The top N of a bare topic model for each container of `data`, by sum_t theta_td phi_vt
// prod_u phi_ut over the given vertices u. Names may be empty where only one block matches.
Recommendations Recommend(const MasterModel& model, const Collection& data, std::string_view target,
                          std::string_view transaction_type, const RecommendOptions& options = {},
                          const Monitor& monitor = {});

// Ranks items by a blend of tempered topic models and observed counts: see docs/recommending.md.
//
// Const members may be called from any number of threads, also while another thread fits: they see
// the last whole fit. A second change at the same time gets an Error. One that throws, or is
// cancelled through its Monitor, changes nothing. Members that need a fit throw NotFitted before
// there is one.
class Recommender {
 public:
  explicit Recommender(RecommenderOptions options = {});
  // A copy is independent and cheap.
  Recommender(const Recommender& other);
  Recommender& operator=(const Recommender& other);
  ~Recommender();

  const RecommenderOptions& options() const { return options_; }
  bool fitted() const;
  RecommenderSettings settings() const;
  std::shared_ptr<const Metadata> metadata() const;
  // The containers whose history it has, in order of first appearance.
  std::vector<std::string> container_ids() const;

  // Starts afresh. It keeps the transactions in memory. Containers with one id are one container.
  void Fit(const Collection& data, const Monitor& monitor = {});
  // Adds transactions, of known or new containers and items, after those it has. Counts and theta
  // follow them; Phi and the blend stay. The first call is Fit.
  void PartialFit(const Collection& data, const Monitor& monitor = {});

  // For containers by id. An unknown one has no history, and draws a warning.
  Recommendations Recommend(std::span<const std::string> containers,
                            const RecommendOptions& options = {},
                            const Monitor& monitor = {}) const;
  // For each container of a collection, from its transactions there alone.
  Recommendations Recommend(const Collection& containers, const RecommendOptions& options = {},
                            const Monitor& monitor = {}) const;
  // The n most probable items of each topic. Topics are numbered start after start.
  Recommendations TopItems(size_t n, const Monitor& monitor = {}) const;

  // One file, written atomically, which includes the transactions. Loading runs no code, and throws
  // FormatError for a damaged file.
  void Save(const std::filesystem::path& path, const Monitor& monitor = {}) const;
  static Recommender Load(const std::filesystem::path& path, const Monitor& monitor = {});
  std::string ToBytes() const;
  static Recommender FromBytes(std::string_view bytes);

 private:
  class Store;

  RecommenderOptions options_;
  std::unique_ptr<Store> store_;
};

}  // namespace transartm
